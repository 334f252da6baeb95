"""The second body: a monitor, a mouse and a keyboard."""
