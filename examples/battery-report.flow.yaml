name: Report the battery's health
description: Reads the maximum capacity in Settings, and sends it in Messages.
inputs: {to: Work}
steps:
  - open_app: Settings
  - tap: Battery
    search: true
  - read: {right_of: Maximum Capacity, as: health}
  - go_back
  - open_app: Messages
  - tap: ${to}
  - type_text:
      text: The battery is at ${health}
      into: Message
  - tap: Send
  - expect: Message  # the field is empty again
  - expect: The battery is at ${health}
  - go_back
teardown:
  - home_screen
