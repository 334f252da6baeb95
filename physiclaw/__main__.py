from physiclaw.cli.app import main

main()
