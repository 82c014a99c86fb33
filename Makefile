# `make help` lists the targets and settings.

BUILD ?= build
PREFIX ?= /usr/local
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CARD_ARCH := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
               | sed -n '1s/^\([0-9]*\)\.\([0-9]\)$$/sm_\1\2/p')
ARCH ?= $(or $(CARD_ARCH),sm_90)
# A run rewrites results and pictures, which does not make the code dirty.
GIT_COMMIT := $(shell git rev-parse --short HEAD 2>/dev/null)
DIRTY = $(shell git diff --quiet HEAD -- . ':!results' ':!plots/*.png' ':!plots/*.svg' || echo -dirty)
COMMIT ?= $(or $(file < COMMIT),$(if $(GIT_COMMIT),$(GIT_COMMIT)$(DIRTY),unknown))
VERSION := $(shell sed -n 's/.*define PCR_VERSION "\(.*\)"/\1/p' kernels/libpcr/pcr.h)
CFLAGS ?= -O2 -g

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

# ---- Flags ---------------------------------------------------------------------------------------

WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address$(shell echo ,)undefined -fno-sanitize-recover=all)
ifdef DEPS
TRIPLET := $(shell $(CC) -print-multiarch)
DEPS_LIBRARIES := $(abspath $(addprefix $(DEPS)/,lib lib64 usr/lib usr/lib/$(TRIPLET)))
DEPS_FLAGS := $(addprefix -isystem ,$(abspath $(addprefix $(DEPS)/,include usr/include usr/include/$(TRIPLET))))
DEPS_LINK := $(addprefix -L,$(DEPS_LIBRARIES)) $(addprefix -Xlinker -rpath=,$(DEPS_LIBRARIES))
endif
INCLUDES := -I. -I$(BUILD) $(addprefix -Ikernels/,. libpcr trace format) $(DEPS_FLAGS)

# Error-free sums need every operation rounded as written.
HOST_FLAGS := -std=c11 -D_GNU_SOURCE -fopenmp -ffp-contract=off $(INCLUDES) $(WARNINGS)
HOST_LIBRARIES := -lmpfr -lgmp -lgsl -lgslcblas -ljansson -lcsv -ldl -lm
# An old-style rpath also serves the libraries' own dependencies, which a bundle needs.
HOST_LINK := -fopenmp $(SANITIZERS) -Xlinker --disable-new-dtags -Xlinker '-rpath=$$ORIGIN/lib' \
             $(DEPS_LINK) $(LDFLAGS)

CUDA_HOME := $(if $(NVCC),$(abspath $(dir $(realpath $(shell command -v $(NVCC))))..))
# Toolkits are laid out in several ways, so nvcc is asked where its own lies: in recipes only, since
# it cannot answer before g++ is installed.
NVCC_PATHS = $(if $(NVCC),$(shell $(NVCC) --dryrun -E -x cu /dev/null 2>&1 | grep -E '^.. (INCLUDES|LIBRARIES)=' | tr '="' '  '))
nvcc_folders = $(abspath $(patsubst $1%,%,$(filter-out %/stubs,$(filter $1%,$(NVCC_PATHS)))))
CUDA_INCLUDE = $(addprefix -isystem ,$(call nvcc_folders,-I))
CUDA_LIBRARIES = $(call nvcc_folders,-L)
CUDA_RUNTIME = $(foreach folder,$(CUDA_LIBRARIES),-L$(folder) -Wl,-rpath,$(folder)) -lcudart
GPU_FLAGS := -std=c++17 -O3 -arch=$(ARCH) $(INCLUDES) -Xcompiler -fPIC,-fvisibility=hidden \
             $(addprefix -Xcompiler ,$(WARNINGS)) $(if $(WERROR),-Werror all-warnings)
GPU_LINK = -arch=$(ARCH) -cudart shared $(addprefix -Xlinker -rpath=,$(CUDA_LIBRARIES)) -Xlinker --as-needed

# The emulator's cuda_runtime.h stands in for CUDA's. Like nvcc, the build fuses multiply-adds.
HOST_FMA := $(shell $(CC) -march=native -dM -E -x c /dev/null 2>/dev/null | grep -q __FMA__ && echo -mfma)
EMULATED_FLAGS := -x c++ -std=c++17 -O2 -fopenmp -fPIC -fvisibility=hidden -fno-strict-aliasing \
                  -ffp-contract=fast $(HOST_FMA) -Ikernels/emulator -include cuda_runtime.h \
                  $(INCLUDES) $(WARNINGS) -Wno-unknown-pragmas

# $(call remember,FILE,TEXT) rewrites FILE only when TEXT changes, so that what depends on it rebuilds.
quote = '$(subst ','\'',$1)'
remember = mkdir -p $(dir $1); printf '%s\n' $(call quote,$2) | cmp -s - $1 || printf '%s\n' $(call quote,$2) > $1
# Prints a short line, or with V=1 the command.
show = @mkdir -p $(@D); $(if $(V),set -x;,printf '  %-5s %s\n' $1 $(call quote,$@) >&2;)

$(BUILD)/host.flags: FORCE | packages
	@$(call remember,$@,$(CC) $(CXX) $(HOST_FLAGS) $(CFLAGS) $(HOST_LINK) $(EMULATED_FLAGS))
$(BUILD)/gpu.flags: FORCE | packages
	@$(call remember,$@,$(NVCC) $(GPU_FLAGS))
$(BUILD)/commit.h: FORCE
	@$(call remember,$@,$(subst HASH,$(shell printf '\043'),HASHdefine) PCRBENCH_COMMIT "$(COMMIT)")

PACKAGE_GROUPS := build $(if $(filter test% lint fuzz sweep sanitize examples benchmarks,$(MAKECMDGOALS)),test) \
                  $(if $(filter bench advise shapes workloads sweep test%,$(MAKECMDGOALS)),plot) \
                  $(if $(filter lint fuzz,$(MAKECMDGOALS)),lint)
packages:
	@$(if $(SANITIZE)$(DEPS),:,scripts/packages.sh install $(PACKAGE_GROUPS))

# ---- The harness ---------------------------------------------------------------------------------

HOST_SOURCES := $(filter-out harness/cli/main.c,$(shell find harness reference -name '*.c' | sort))
PLOT_SCRIPTS := $(addprefix $(BUILD)/,$(wildcard plots/*.gp))

$(BUILD)/host/%.o: %.c $(BUILD)/host.flags | $(BUILD)/commit.h
	$(call show,cc) $(CC) $(HOST_FLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@
$(BUILD)/harness.a: $(HOST_SOURCES:%.c=$(BUILD)/host/%.o)
	$(call show,ar) rm -f $@ && $(AR) qcs $@ $^
$(BUILD)/pcrbench: $(BUILD)/host/harness/cli/main.o $(BUILD)/harness.a
	$(call show,link) $(CC) $^ $(HOST_LINK) $(HOST_LIBRARIES) -o $@
$(BUILD)/plots/%.gp: plots/%.gp
	@mkdir -p $(@D) && cp $< $@
HEADER_SOURCES := kernels/pcrbench_solver.h kernels/libpcr/pcr.h \
                  $(wildcard kernels/trace/*.cuh kernels/trace/*.h kernels/format/*.cuh)
PUBLIC_HEADERS := $(addprefix $(BUILD)/include/,$(notdir $(HEADER_SOURCES)))
$(PUBLIC_HEADERS): $$(filter %/$$(@F),$(HEADER_SOURCES))
	@mkdir -p $(@D) && cp $< $@

# ---- Kernels: gpu/ holds what nvcc builds, cpu/ the same sources over the emulator ---------------

$(BUILD)/gpu/%.o: %.cu $(BUILD)/gpu.flags | $(BUILD)/commit.h
	$(call show,nvcc) $(NVCC) $(GPU_FLAGS) -MMD -MP -c $< -o $@
$(BUILD)/cpu/%.o: %.cu $(BUILD)/host.flags
	$(call show,c++) $(CXX) $(EMULATED_FLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@
$(BUILD)/cpu/%.o: %.cpp $(BUILD)/host.flags
	$(call show,c++) $(CXX) $(EMULATED_FLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@

LIBPCR_SOURCES := $(wildcard kernels/libpcr/*.cu)
EMULATOR := $(patsubst %.cpp,$(BUILD)/cpu/%.o,$(wildcard kernels/emulator/*.cpp))
$(BUILD)/libpcr.a: $(LIBPCR_SOURCES:%.cu=$(BUILD)/gpu/%.o)
	$(call show,ar) rm -f $@ && $(AR) qcs $@ $^
$(BUILD)/libpcr.so: $(LIBPCR_SOURCES:%.cu=$(BUILD)/gpu/%.o)
	$(call show,link) $(NVCC) -shared $(GPU_LINK) -Xlinker -soname=libpcr.so.0 $^ -o $@ \
	    && ln -sf libpcr.so $@.0
$(BUILD)/cpu/emulated.a: $(LIBPCR_SOURCES:%.cu=$(BUILD)/cpu/%.o) $(EMULATOR)
	$(call show,ar) rm -f $@ && $(AR) qcs $@ $^
$(BUILD)/gpu/device.so: $(patsubst %.cu,$(BUILD)/gpu/%.o,$(wildcard kernels/device/*.cu kernels/format/*.cu))
	$(call show,link) $(NVCC) -shared $(GPU_LINK) $^ -ldl -o $@

# Sets VARIANTS and EMULATED_VARIANTS, and NAME.source, NAME.flags and NAME.model for each.
$(BUILD)/variants.mk: scripts/variant_rules.c kernels/variants.def harness/base/failure.c \
                      $(wildcard harness/build/variant.[ch] harness/build/flag_set.[ch]) | packages
	$(call show,table) $(CC) -I. $(filter %.c,$^) -o $(@D)/variant_rules && $(@D)/variant_rules > $@
-include $(if $(filter-out clean help deps dist format uninstall,$(or $(MAKECMDGOALS),all)),$(BUILD)/variants.mk)

$(BUILD)/variants/%.flags: FORCE
	@$(call remember,$@,$($*.source) $($*.flags) $($*.model))
$(BUILD)/variants/%.gpu.o: $$($$*.source) $(BUILD)/variants/%.flags $(BUILD)/gpu.flags
	$(call show,nvcc) $(NVCC) $(GPU_FLAGS) $($*.flags) -MMD -MP -c $< -o $@
$(BUILD)/variants/%.ptx: $$($$*.source) $(BUILD)/variants/%.gpu.o
	$(call show,nvcc) $(NVCC) $(GPU_FLAGS) $($*.flags) -ptx $< -o $@
$(BUILD)/variants/%.cpu.o: $$($$*.source) $(BUILD)/variants/%.flags $(BUILD)/host.flags
	$(call show,c++) $(CXX) $(EMULATED_FLAGS) $(SANITIZERS) $($*.model) \
	    -MMD -MP -c $< -o $@
GPU_VARIANTS := $(VARIANTS:%=$(BUILD)/gpu/%.so)
CPU_VARIANTS := $(EMULATED_VARIANTS:%=$(BUILD)/cpu/%.so)
$(GPU_VARIANTS): $(BUILD)/gpu/%.so: $(BUILD)/variants/%.gpu.o $(BUILD)/libpcr.a
	$(call show,link) $(NVCC) -shared $(GPU_LINK) -Xlinker -Bsymbolic $^ -lcusparse -o $@
$(CPU_VARIANTS): $(BUILD)/cpu/%.so: $(BUILD)/variants/%.cpu.o $(BUILD)/cpu/emulated.a
	$(call show,link) $(CXX) -shared -fopenmp $(SANITIZERS) -Xlinker -Bsymbolic $^ -o $@

GPU_PARTS := $(if $(NVCC),$(BUILD)/gpu/device.so $(GPU_VARIANTS))
CPU_PARTS := $(BUILD)/pcrbench $(PLOT_SCRIPTS) $(PUBLIC_HEADERS) $(CPU_VARIANTS)
LIBRARIES := $(if $(NVCC),$(BUILD)/libpcr.a $(BUILD)/libpcr.so)
all: $(LIBRARIES) $(GPU_PARTS) $(CPU_PARTS)

# ---- Running -------------------------------------------------------------------------------------

ON_CARD := $(and $(CARD_ARCH),$(NVCC))
RUNNABLE := $(GPU_PARTS) $(CPU_PARTS)
TOL ?= 1e-5
option = $(if $(value $2),$1 $(call quote,$(value $2)))
USER_OPTIONS = $(call option,--kernel,KERNEL) $(call option,--input,INPUT) $(ARGS)
NAMES_PROBLEM = $(value INPUT)$(filter --family% --input%,$(ARGS))
# Only the built-in suites on a card redraw plots/; other runs keep their plots with their results.
PLOTS = $(if $(ON_CARD),$(if $(strip $(USER_OPTIONS)),,--plots plots))

bench: $(RUNNABLE)
	@$(if $(NVCC),:,echo 'nvcc was not found, so no kernel was built for a GPU; NVCC=path names it.' >&2)
	$(BUILD)/pcrbench bench $(if $(NAMES_PROBLEM),$(if $(ON_CARD),,--device cpu),--suite standard) \
	    $(call option,--tol,TOL) $(PLOTS) $(USER_OPTIONS)
advise: $(RUNNABLE)
	$(BUILD)/pcrbench advise $(if $(NAMES_PROBLEM),,--family dominant --n 512 --batch 3000) \
	    $(call option,--tol,TOL) $(USER_OPTIONS)
shapes workloads: $(RUNNABLE)
	$(BUILD)/pcrbench bench --suite $@ $(PLOTS) $(ARGS)
sweep: $(RUNNABLE) $(BUILD)/benchmarks/sweep.gpu
	PCRBENCH_HOME=$(BUILD) $(BUILD)/benchmarks/sweep.gpu plots

# ---- Tests ---------------------------------------------------------------------------------------
# C tests and emulated CUDA tests run in a second tree, built with ASan and UBSan. Tests under
# tests/gpu, and the CUDA tests as nvcc builds them, run in the first.

TEST_SUPPORT := $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard tests/support/*.c)) $(BUILD)/harness.a
C_TESTS := $(patsubst %.c,%,$(wildcard tests/*/test_*.c))
CUDA_TESTS := $(patsubst %.cu,%,$(wildcard tests/*/test_*.cu))
SANITIZED_TESTS := $(filter-out tests/gpu/%,$(C_TESTS) $(CUDA_TESTS:%=%.cpu))
PLAIN_TESTS := $(filter tests/gpu/%,$(C_TESTS)) $(if $(NVCC),$(CUDA_TESTS:%=%.gpu))

C_BENCHMARKS := $(patsubst %.c,%,$(wildcard benchmarks/*.c))

$(addprefix $(BUILD)/,$(C_TESTS) $(C_BENCHMARKS)): $(BUILD)/%: $(BUILD)/host/%.o $(TEST_SUPPORT)
	$(call show,link) $(CC) $^ $(HOST_LINK) -lcmocka $(HOST_LIBRARIES) -o $@
$(BUILD)/%.cpu: $(BUILD)/cpu/%.o $(BUILD)/cpu/emulated.a $(TEST_SUPPORT)
	$(call show,link) $(CXX) $^ $(HOST_LINK) -lcmocka $(HOST_LIBRARIES) -o $@
$(BUILD)/%.gpu: $(BUILD)/gpu/%.o $(BUILD)/libpcr.a $(TEST_SUPPORT)
	$(call show,link) $(CXX) $^ $(HOST_LINK) $(CUDA_RUNTIME) -lcmocka $(HOST_LIBRARIES) -o $@

$(BUILD)/gpu/%.ptx: %.cu $(BUILD)/gpu/%.o
	$(call show,nvcc) $(NVCC) $(GPU_FLAGS) -ptx $< -o $@
PTX := $(VARIANTS:%=$(BUILD)/variants/%.ptx) $(BUILD)/gpu/kernels/libpcr/hybrid.ptx \
       $(BUILD)/gpu/kernels/libpcr/accurate.ptx
BENCHMARKS := $(C_BENCHMARKS) $(if $(NVCC),$(patsubst %.cu,%.gpu,$(wildcard benchmarks/*.cu)))
benchmarks: $(BENCHMARKS:%=$(BUILD)/%)

sanitized-tests: $(CPU_PARTS) $(SANITIZED_TESTS:%=$(BUILD)/%)
sanitized: | packages
	@$(MAKE) BUILD=$(BUILD)/sanitized SANITIZE=1 NVCC= sanitized-tests
plain-tests: all $(PLAIN_TESTS:%=$(BUILD)/%) $(if $(NVCC),$(PTX) examples)
test: plain-tests sanitized
	@scripts/run-tests.sh $(SANITIZED_TESTS:%=$(BUILD)/sanitized/%) $(PLAIN_TESTS:%=$(BUILD)/%)

# The tests that launch every kernel in their own process, at sizes that the tools can follow.
WATCHED_TESTS := tests/gpu/test_variants $(addsuffix .gpu,$(filter tests/library/% %/test_records %/test_lines,$(CUDA_TESTS)))
# The cache flush is huge and the hold only waits; under the tools they would take most of the time.
UNWATCHED := --kernel-name-exclude kns=read_all --kernel-name-exclude kns=await_release
watch/%: plain-tests
	@RUN_UNDER='compute-sanitizer --tool $(firstword $(subst /, ,$*)) --error-exitcode 1 $(UNWATCHED)' \
	    scripts/run-tests.sh $(BUILD)/$(subst memcheck/,,$(subst racecheck/,,$*))
sanitize: $(foreach tool,memcheck racecheck,$(WATCHED_TESTS:%=watch/$(tool)/%))

test-install: | packages
	tests/packaging/check.sh

FUZZ_SECONDS ?= 600
fuzz: | packages
	tests/fuzz/run.sh $(FUZZ_SECONDS) $(BUILD)

ARCHITECTURES := sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120
architectures: $(if $(NVCC),$(ARCHITECTURES:%=architecture/%))
architecture/%: FORCE | packages
	@$(MAKE) BUILD=$(BUILD)/$* ARCH=$* $(addprefix $(BUILD)/$*/gpu/,device.so pcr-precise.so pcr5n-fastmath.so thomas.so cusparse.so)

# ---- Examples ------------------------------------------------------------------------------------

EXAMPLE_LINK = -L$(BUILD) -lpcr -Xlinker '-rpath=$$ORIGIN/..' $(CUDA_RUNTIME)
# Without DEPS, it is installed along with the other packages.
FORTRAN := $(if $(DEPS),$(shell command -v gfortran),gfortran)
$(BUILD)/examples/%: examples/%.c $(BUILD)/libpcr.so
	$(call show,cc) $(CC) -std=c11 $(INCLUDES) $(CUDA_INCLUDE) $(WARNINGS) $< $(EXAMPLE_LINK) -o $@
$(BUILD)/examples/%: kernels/libpcr/pcr.f90 examples/%.f90 $(BUILD)/libpcr.so
	$(call show,f90) gfortran -std=f2018 -Wall $(if $(WERROR),-Werror) -J$(@D) $(filter %.f90,$^) $(EXAMPLE_LINK) -o $@
examples: $(addprefix $(BUILD)/examples/,solve_batch write_obj.gpu $(if $(FORTRAN),solve_columns))

# ---- Packaging -----------------------------------------------------------------------------------

PROGRAM_FILES := $(patsubst $(BUILD)/%,%,$(GPU_PARTS) $(CPU_PARTS))
install: all
	@printf '%s\n' 'version=$(VERSION)' 'cuda=$(CUDA_HOME)' 'cuda_cflags=$(CUDA_INCLUDE)' \
	    'cuda_libs=$(CUDA_RUNTIME)' | cat - kernels/libpcr/pcr.pc.in > $(BUILD)/pcr.pc.in
	@scripts/install.sh $(BUILD) $(call quote,$(DESTDIR)) $(call quote,$(PREFIX)) $(PROGRAM_FILES)
uninstall:
	@scripts/install.sh --undo $(call quote,$(DESTDIR)$(PREFIX))
bundle: all
	@scripts/bundle.sh $(BUILD) $(BUILD)/bundle $(PROGRAM_FILES)
deps:
	scripts/packages.sh unpack $(or $(DEPS),deps)
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=pcrbench-$(VERSION)/ \
	    --add-virtual-file=pcrbench-$(VERSION)/COMMIT:$(GIT_COMMIT) \
	    -o $(BUILD)/pcrbench-$(VERSION).tar.gz HEAD

# ---- Linters -------------------------------------------------------------------------------------

CODE := $(shell find $(wildcard kernels harness reference tests examples benchmarks scripts) -type f \
          \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cpp' \) | sort)
# CUDA sources are read as C++, since clang lags behind CUDA: over the emulator, or where that
# cannot serve, over the host's side of the toolkit's headers.
NEEDS_TOOLKIT := kernels/device/% kernels/solvers/cusparse.cu examples/solve_batch.c
TIDY := $(addprefix tidy/,$(filter-out $(if $(NVCC),,$(NEEDS_TOOLKIT)),$(filter %.c %.cu %.cpp,$(CODE))))
tidy_flags = $(if $(filter %.c,$1),$(HOST_FLAGS) $(CUDA_INCLUDE),$(if $(filter $(NEEDS_TOOLKIT),$1), \
               -x c++ -std=c++17 $(INCLUDES) $(CUDA_INCLUDE) -D__CUDA_ARCH_LIST__=900 -include device_launch_parameters.h,$(EMULATED_FLAGS)))
tidy/%: FORCE $(BUILD)/commit.h | packages
	@clang-tidy --quiet $* -- $(filter-out -fopenmp,$(call tidy_flags,$*)) -Wno-unknown-pragmas 2>/dev/null
lint: $(TIDY)
	@clang-format --dry-run --Werror $(CODE)
format:
	@clang-format -i $(CODE)

help:
	@sed -n '/^## Targets/,/^## A/{/^[|]/p;/^$$/p}' docs/building.md
clean:
	rm -rf $(BUILD)

.PHONY: all packages bench advise shapes workloads sweep benchmarks sanitized sanitized-tests \
        plain-tests test test-install sanitize fuzz architectures examples install uninstall bundle deps dist \
        lint format help clean FORCE
-include $(shell find $(BUILD) -name '*.d' -not -path '$(BUILD)/sanitized/*' -not -path '$(BUILD)/sm_*' 2>/dev/null)
