PKGS ?= ./...

GOLANGCI_VERSION := v2.12.2
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/orrery
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint

PLATFORMS := windows/amd64 darwin/arm64 linux/arm64 js/wasm

.PHONY: build help test lint determinism cross example bench

build: ## Build bin/orrery
	go build -o bin/ ./cmd/orrery

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

test: ## Run the tests (PKGS=./exact/... for some)
	go test $(PKGS)

lint: $(GOLANGCI) ## Run golangci-lint, installing it on first use (takes PKGS)
	$(GOLANGCI) run $(PKGS)

determinism: ## Find simulation code that could differ between machines (takes PKGS)
	go run ./internal/lint/determinism $(PKGS)

cross: ## Compile for Windows, macOS, Linux on Arm and the browser (takes PKGS)
	@set -e; for platform in $(PLATFORMS); do \
		echo "build $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -o /dev/null $(PKGS); \
	done

example: ## Build examples/ring, a module that adds a space and a model, and check its run
	go -C examples/ring vet .
	go -C examples/ring build -o ../../bin/ .
	bin/ring run rumour --json | tr -d ' \n' | grep '"steps":25,.*"informed":101[,}]'

bench: ## Time Orrery beside its peers and plain Go
	go run ./bench

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
