.PHONY: package install uninstall build-nogui cross-vet

package: build-setup ## Leave this system's packages in dist/; on Linux, the Windows zip too
	@.make/package.sh $(TARGETS)

install: build-setup ## Install in PREFIX (default ~/.local, or /usr/local for root); on a Mac, in ~/Applications
	@.make/package.sh install

uninstall:
	@.make/install.sh --remove

build-nogui: ## Build bin/agentzero-nogui, which has every command but the window and needs no C library
	CGO_ENABLED=0 go build -tags nogui -o bin/agentzero-nogui .

cross-vet: ## Vet for Windows and macOS all that needs no cgo
	GOOS=windows CGO_ENABLED=0 go vet -tags nogui,ci $$(go list ./... | grep -v -e /app/desktop -e /ui/term/bench)
	GOOS=darwin CGO_ENABLED=0 go vet -tags nogui $$(go list ./... | grep -v -e /app/desktop -e ^agentzero/ui) ./ui/prefs

export PREFIX
