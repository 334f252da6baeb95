name: Add a note
inputs: {text: Buy milk}
steps:
  - open_app: Notes
  - tap: New note
    search: true
  - type_text: ${text}
  - tap: Done
  - expect: New note
  - expect: ${text}
teardown:
  - home_screen
