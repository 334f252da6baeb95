#!/bin/sh
# The one command that a model is given: play.sh PORT TOOL ['{"its": "arguments"}']
arguments=${3:-"{}"}
exec curl -sS --noproxy '*' -H 'Content-Type: application/json' -d "$arguments" "http://127.0.0.1:$1/play/$2"
