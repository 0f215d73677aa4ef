BUILD_PACKAGES := libsqlite3-dev libcurl4-openssl-dev libssl-dev libcrypt-dev tzdata
TEST_PACKAGES := python3-venv chromium cron dpkg-dev fakeroot faketime gcc man-db \
	fonts-noto-core nginx nodejs openssl procps prometheus sqlite3 systemd zsh

NEED := Tests/Scripts/need-packages.sh
PACER := .build/release/pacer
VENV := .build/venv
CONDA := .build/conda
CODE := swift js css c sh
PREFIX ?= /usr/local
DEB_FOLDER := .build
FUZZ_SECONDS ?= 60
MARKED := not slow
SYSTEM := .build/system
RELEASE_1 := c234074
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
# Without a fresh plan, SwiftPM misses edits to files that were added to an embedded folder.
SWIFT_FLAGS := -Xswiftc -warnings-as-errors --disable-build-manifest-caching
# Line tables and types for a debugger slow a build, and the installed binary is stripped of them.
LEAN := -debug-info-format none

# A binary named by PACER=path is packaged as it is. So is the last build, where sudo hides Swift.
FRESH_BUILD := $(and $(filter file,$(origin PACER)),$(shell command -v swift),build)

.PHONY: build install deb demo lint format clean
.PHONY: test test-slow test-system end-to-end swift-test soak mutants fuzz bench

# The Swift runtime is linked in, so the binary runs where there is no toolchain.
build:
	@$(NEED) $(BUILD_PACKAGES)
	swift build -c release --static-swift-stdlib $(SWIFT_FLAGS) $(LEAN)

install: $(FRESH_BUILD)
	@$(NEED) binutils
	@systemd/packaging/install.sh "$(PACER)" "$(PREFIX)" "$(DESTDIR)"

deb: $(FRESH_BUILD)
	@$(NEED) dpkg-dev
	@systemd/packaging/deb.sh "$(PACER)" "$(DEB_FOLDER)"

# Not optimised, which takes a third of the time to build.
demo:
	@$(NEED) $(BUILD_PACKAGES)
	swift build --product pacer $(SWIFT_FLAGS) $(LEAN)
	@.build/debug/pacer demo --db .build/demo.db

test:
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	@# The optimised build is the longest step and uses one core, so the others give way to it.
	$(MAKE) -j3 --output-sync end-to-end lint swift-test NICE=nice

test-slow: $(CONDA)/ready
	@$(NEED) $(BUILD_PACKAGES) $(TEST_PACKAGES)
	$(MAKE) end-to-end MARKED=slow

test-system: $(FRESH_BUILD) $(VENV)/ready $(CONDA)/ready $(SYSTEM)/root.tar \
		$(SYSTEM)/release-1.deb
	@$(NEED) dpkg-dev e2fsprogs lintian qemu-system-x86
	$(AS_ROOT) env PACER=$(PACER) $(VENV)/bin/python -B -m pytest -q -n 2 --dist worksteal \
		-k '$(ONLY)' Tests/System

$(SYSTEM)/root.tar: Tests/System/bootstrap.sh
	@$(NEED) debootstrap
	@mkdir -p $(@D)
	$(AS_ROOT) $< $@

$(SYSTEM)/release-1.deb:
	@$(NEED) git
	rm -rf $(SYSTEM)/release-1 && mkdir -p $(SYSTEM)/release-1
	git archive $(RELEASE_1) | tar -x -C $(SYSTEM)/release-1
	@# With MAKEFLAGS, a PACER=path meant for this release would be packaged as that one.
	env -u MAKEFLAGS make -C $(SYSTEM)/release-1 deb
	mv $(SYSTEM)/release-1/.build/pacer_*.deb $@
	rm -rf $(SYSTEM)/release-1

end-to-end: build $(VENV)/ready
	PACER=$(PACER) $(VENV)/bin/pytest -q -n 4 --dist worksteal -p no:cacheprovider \
		-m '$(MARKED)' Tests/EndToEnd

swift-test:
	$(NICE) swift test --scratch-path .build/test $(SWIFT_FLAGS) $(LEAN)

soak:
	@Tests/PacerSimulationTests/Scripts/soak.sh $(or $(SEED),1-1000)

mutants:
	@Tests/PacerSimulationTests/Scripts/mutants.sh

fuzz:
	@$(NEED) $(BUILD_PACKAGES)
	PACER_FUZZER=1 swift build -c release --product Fuzzer --scratch-path .build/fuzz \
		-Xswiftc -sanitize=fuzzer,address -Xswiftc -enable-testing $(SWIFT_FLAGS)
	@Tests/HostileInputTests/Fuzzer/run.sh .build/fuzz $(FUZZ_SECONDS) $(ONLY)

bench: build $(VENV)/ready
	@$(NEED) faketime time wrk
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r Tests/Benchmarks/requirements.txt
	PACER=$(PACER) $(VENV)/bin/python Tests/Benchmarks $(ONLY)

lint: $(VENV)/ready
	$(NICE) swift format lint --strict --parallel --recursive Package.swift Sources Tests
	@# The formatter passes long comments and strings.
	! LC_ALL=C.UTF-8 grep -rnE '.{101}' Sources Tests systemd $(CODE:%=--include='*.%')
	$(VENV)/bin/ruff check Tests docs
	$(VENV)/bin/ruff format --check Tests docs

format: $(VENV)/ready
	swift format --in-place --parallel --recursive Package.swift Sources Tests
	$(VENV)/bin/ruff check --fix --select I Tests docs
	$(VENV)/bin/ruff format Tests docs

clean:
	rm -rf .build

$(VENV)/ready: Tests/requirements.txt
	@$(NEED) python3-venv
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

$(CONDA)/ready:
	@Tests/Scripts/need-conda.sh "$(abspath $(CONDA))" litestream=0.5.10 rclone=1.73
	@touch $@
