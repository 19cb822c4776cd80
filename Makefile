SHELL := bash
.DEFAULT_GOAL := help

# Runs a command with the pinned engines and providers. scripts/tools.sh itself runs without
# it, because it may need the registry.
PINNED := PATH="$(CURDIR)/.tools/bin:$$PATH" TF_CLI_CONFIG_FILE="$(CURDIR)/.tools/terraformrc" CHECKPOINT_DISABLE=1

# azurerm sleeps for fixed times after some writes, so more tests run at once than there are cores.
# make lint runs vet.
GO_TEST := $(PINNED) go test -count=1 -timeout 40m -p 4 -parallel 6 -vet=off

# These suites take longest, so they start first and none is left running alone at the end.
LONGEST := ./test/walk ./test/recovery ./test/upgrade ./test/month ./test/companions ./pkg/rehearsal ./test/guarantee ./test/journeys

# make test leaves these to make test-wide, so that it ends within 35 minutes on two cores.
WIDE := '^Test(WalksThatOnceFailed|(OurReleases|Release11)OnOtherEngines)$$'

# On a real azurerm 5 if .tools/providers has one, and otherwise on the preview in azurerm 4.
ON_AZURERM5 := -args -azurerm5

# The inputs that the folder azurerm5 passes on differently. make test plans the edits of the others on azurerm 4 alone.
DIFFER_ON_5 := (?i)issuer|node_provisioning|kubelet_config|linux_os_config|internet_

# Go, Terraform and the providers spend a quarter of their time collecting garbage.
demo test test-short test-wide test-azurerm5 soak lint: export GOGC := 400

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-17s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: demo
demo: build ## Rehearse the upgrade of an old cluster, without an Azure account
	@scripts/tools.sh run
	@$(PINNED) scripts/demo.sh bin/holdfast

.PHONY: tools
tools: ## Install every pinned tool into .tools
	@scripts/tools.sh run test lint

.PHONY: build
build: ## Build bin/holdfast
	@go build -o bin/holdfast ./cmd/holdfast

.PHONY: dist
dist: ## Build the release archives and checksums into dist/
	@CGO_ENABLED=0 GOFLAGS="$$(go env GOFLAGS) -trimpath" scripts/dist.sh

.PHONY: install-provider
install-provider: ## Put the optional provider into the filesystem mirror MIRROR=DIR
	@scripts/install-provider.sh "$$MIRROR"

.PHONY: test
test: ## Run the tests, with real Terraform and providers on the simulator
	@scripts/tools.sh run test
	@go mod download # the tests themselves reach no network
	$(GO_TEST) ./test/guarantee -skip WouldRefuse $(ON_AZURERM5) -edits '$(DIFFER_ON_5)' & \
	  $(GO_TEST) -skip $(WIDE) $(LONGEST) ./...; on4=$$?; wait $$! && exit $$on4

.PHONY: test-wide
test-wide: ## Replay the walks that once failed, and plan the upgrades on the other engines
	@scripts/tools.sh run test
	$(GO_TEST) -run $(WIDE) ./test/walk ./test/upgrade

.PHONY: test-azurerm5
test-azurerm5: ## Run the suites for azurerm 5 whole: on its preview, or on the registry's release VERSION=5.x.y
	@AZURERM5="$(VERSION)" scripts/tools.sh run test $(if $(VERSION),azurerm5)
	$(GO_TEST) ./test/azurerm5
	$(GO_TEST) ./test/lifecycle ./test/guarantee $(ON_AZURERM5)

.PHONY: test-azapi
test-azapi: ## Run the suite for azapi with the provider, which is fetched from the registry
	@scripts/tools.sh run azapi
	$(PINNED) go test -count=1 -timeout 40m ./test/azapi

.PHONY: test-short
test-short: ## Run the tests that need no azurerm provider
	@scripts/tools.sh run test
	$(PINNED) go test -count=1 -short -p 4 -vet=off ./...

.PHONY: soak
soak: ## Walk many random sequences of edits, drifts and faults, and migrate generated stacks; WALK and STACKS take their flags
	@scripts/tools.sh run test
	$(PINNED) go test -count=1 -timeout 0 -v -run 'TestWalk$$' ./test/walk -seeds 64 -turns 8 $(WALK)
	$(PINNED) go test -count=1 -timeout 0 -v ./test/barestacks -stacks 200 -width 17 $(STACKS)

# Go would spend up to a minute on shrinking each input that reaches new code, and try no other meanwhile.
.PHONY: fuzz
fuzz: ## Fuzz each parser for a minute, or for TIME; ONLY is a pattern for the targets' names
	@git grep -o '^func Fuzz[A-Za-z0-9]*' -- '*_test.go' | sed 's|/[^/]*:func||' | grep -E " .*($(ONLY))" | while read -r dir target; do \
	  echo "$$dir $$target"; \
	  go test "./$$dir" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(or $(TIME),1m) -fuzzminimizetime 10x || exit; \
	done

.PHONY: bench
bench: ## Print each speed ratio of docs/performance.md beside its peer; needs an idle machine
	@scripts/tools.sh run test
	@$(PINNED) go test -run '^$$' -bench Ratio -benchtime 1x -p 1 -timeout 0 ./... | grep -v '^\(?\|ok\|PASS\|goos\|goarch\)'; exit $${PIPESTATUS[0]}

.PHONY: generate
generate: ## Write the module's generated HCL from the table in internal/aks/aksargs, and the folder azurerm5
	@go run ./scripts/generate

.PHONY: docs
docs: ## Write docs/reference.md, and record new inputs and outputs in test/compat
	@go run ./scripts/gendocs
	@go test ./test/compat -run TestOurOwnInterfacesHold -update

.PHONY: lint
lint: ## Lint the Go, Terraform, shell and workflow files
	@scripts/tools.sh run lint
	@$(PINNED) scripts/lint.sh

.PHONY: test-azure
test-azure: ## Run the lifecycle suites in a real subscription, which costs money: SUBSCRIPTION=id
	@test -n "$(SUBSCRIPTION)" || { echo "This creates billable resources. To go ahead: make test-azure SUBSCRIPTION=\$$ARM_SUBSCRIPTION_ID" >&2; exit 1; }
	@scripts/tools.sh run test
	$(PINNED) HOLDFAST_TEST_AZURE="$(SUBSCRIPTION)" go test -count=1 -timeout 0 -v -run Lifecycle ./test/...
