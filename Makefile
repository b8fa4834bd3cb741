VERSION := $(shell sed -n 's/^ *Version = "\(.*\)"/\1/p' FyneApp.toml 2>/dev/null)

.PHONY: build
build:
	go build -o bin/agentzero .

include $(wildcard .make/*.mk)
