VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
IMAGE ?= localhost/set-placement:dev
# The first of these that answers. A docker client with no engine does not.
ENGINE ?= $(shell docker info >/dev/null 2>&1 && echo docker || echo podman)
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
FUZZ ?= -fuzztime 10m -fuzzminimizetime 2s

MAIN := ./fn/cmd/set-placement
BIN ?= bin
# These make the program 1 MB smaller: it makes no HTTP request, never runs the protobuf code of k8s.io/api, and aligns functions as on arm64.
# The Dockerfile has the same flags.
BUILD := -buildvcs=false -tags nethttpomithttp2 -gcflags=k8s.io/api/...=-l \
  -ldflags='-s -w -funcalign=16 -X placement.fn/set-placement/fn.version=$(VERSION)'
TAGS := e2e,container,peers
E2E_TOOLS := etcd kube-apiserver kube-controller-manager kube-scheduler kustomize kubectl kpt flux helm4 helm3 zip dash actionlint pre-commit
CONTAINER_TOOLS := podman kustomize kubectl kpt helm4
# A template for go list that prints a package if it locks, or runs work in parallel.
IF_CONCURRENT := {{range .Imports}}{{if eq . "sync" "sync/atomic" "placement.fn/set-placement/internal/parallel"}}{{$$.ImportPath}}{{break}}{{end}}{{end}}

export CGO_ENABLED := 0
# golangci-lint and the end-to-end tests call go too. With other flags than the build's, they would compile every package again.
export GOFLAGS := $(shell go env GOFLAGS 2>/dev/null) -trimpath
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# golangci-lint caches absolute paths. With a cache that another checkout shares, it looks for nolint comments there.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/golangci-lint-cache

.PHONY: build install image dist test test-libraries test-race tools e2e test-container lint fuzz bench generate

build:
	go build $(BUILD) -o $(BIN)/ $(MAIN)

# kubectl finds the program as a plugin by its second name.
install:
	go install $(BUILD) $(MAIN)
	program=$$(go list -f '{{.Target}}' $(MAIN)) && cd "$$(dirname "$$program")" && \
	  ln -sf "$$(basename "$$program")" kubectl-placement$$(go env GOEXE)

image:
	$(ENGINE) build $(IMAGE_FLAGS) --build-arg VERSION=$(VERSION) --tag $(IMAGE) .

dist:
	rm -rf $(DIST)/set-placement_* && mkdir -p $(DIST)
	set -e; for platform in $(PLATFORMS); do \
	  os=$${platform%/*} arch=$${platform#*/}; name=set-placement_$(VERSION)_$${os}_$${arch}; \
	  GOOS=$$os GOARCH=$$arch go build $(BUILD) -o $(DIST)/$$name/ $(MAIN); \
	  (cd $(DIST)/$$name && if [ $$os = windows ]; then cp set-placement.exe kubectl-placement.exe; else ln -s set-placement kubectl-placement; fi); \
	  cp -R README.md docs examples fn/helm-plugin fn/schema.json $(DIST)/$$name/; \
	  (cd $(DIST) && if [ $$os = windows ]; then zip -qr $$name.zip $$name; else tar -czf $$name.tar.gz $$name; fi); \
	  rm -r $(DIST)/$$name; \
	done
	cd $(DIST) && shasum -a 256 set-placement_* > checksums.txt

test:
	tests/tools.sh helm
	go test ./...

test-libraries:
	go test -C tests/libraries -timeout 30m ./...

# The race detector needs cgo, and so a C compiler.
test-race:
	tests/tools.sh helm
	CGO_ENABLED=1 go test -race -timeout 30m $$(go list -f '$(IF_CONCURRENT)' ./...)

tools:
	tests/tools.sh $(E2E_TOOLS) $(CONTAINER_TOOLS)

# A test with a control plane mostly waits, so more tests run at once than a small machine has cores.
e2e:
	tests/tools.sh $(E2E_TOOLS)
	go test -count=1 -parallel 4 -timeout 40m -tags e2e ./tests/e2e

test-container:
	tests/tools.sh $(CONTAINER_TOOLS)
	go test -count=1 -timeout 30m -tags container ./tests/e2e

lint:
	tests/tools.sh golangci-lint
	go vet -tags $(TAGS) ./...
	.tools/bin/golangci-lint run --build-tags $(TAGS) ./...
	go vet -C tests/libraries ./...
	cd tests/libraries && ../../.tools/bin/golangci-lint run ./...

fuzz:
	go test ./fn/internal/stream -run '^$$' -fuzz FuzzSplit $(FUZZ)
	go test ./fn/internal/stream -run '^$$' -fuzz FuzzCRDShortcut $(FUZZ)
	go test ./fn/internal/document -run '^$$' -fuzz FuzzReadAgreesWithParse $(FUZZ)
	go test ./fn/internal/document -run '^$$' -fuzz FuzzRewrite $(FUZZ)

bench:
	tests/tools.sh kustomize yq time helm4
	go test -tags peers -run '^$$' -bench . -benchtime 5x -timeout 60m ./tests/e2e

# Writes the runs that the manual shows, and what the examples and the scripts expect, from what the program does now.
generate:
	go test ./tests -update
