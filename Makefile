# `make help` lists the targets and settings.

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:
.DEFAULT_GOAL := all

# ---- Helpers -------------------------------------------------------------------------------------

comma := ,
hash := \#
quote = '$(subst ','\'',$1)'
Q := $(if $(V),,@)
# $(call asked,PATTERNS) is not empty if one of them matches a goal of this run.
asked = $(filter $1,$(or $(MAKECMDGOALS),all))
# $(call remember,TEXT) rewrites the target only when TEXT changes, so that what depends on it rebuilds.
remember = @mkdir -p $(@D); text=$(call quote,$1); [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" > $@
# $(call part,NAME) starts a recipe. The first recipe of each part prints that part's line.
part = $(Q)mkdir -p $(@D); $(if $(announced.$1),,$(eval announced.$1 := yes)echo '$(line.$1)' >&2;)
line.host = Compiling the program$(if $(SANITIZE), with sanitizers)
line.cpu = Compiling the kernels for the CPU emulator$(if $(SANITIZE), with sanitizers)
line.gpu = Compiling the kernels for $(ARCH), which takes a minute or two the first time
line.ptx = Compiling the kernels to PTX
line.cards = Compiling the kernels for the other cards

# ---- Settings ------------------------------------------------------------------------------------

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))

# $(shell) does not see what is set on make's command line, so these are handed on.
CARD_SETTINGS := $(foreach name,CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER CC, \
                   $(if $(filter command,$(origin $(name))),$(name)=$(call quote,$($(name)))))
CARD_ARCH := $(if $(NVCC),$(shell $(CARD_SETTINGS) scripts/card.sh))
ARCH ?= $(or $(CARD_ARCH),sm_90)

VERSION := $(shell sed -n 's/.*define PCR_VERSION "\(.*\)"/\1/p' kernels/libpcr/pcr.h)
GIT_COMMIT := $(shell git rev-parse --short HEAD 2>/dev/null)
# A run rewrites results and pictures, which does not make the code dirty.
DIRTY = $(shell git diff --quiet HEAD -- . ':!results' ':!plots/*.png' ':!plots/*.svg' || echo -dirty)
COMMIT ?= $(or $(file < COMMIT),$(if $(GIT_COMMIT),$(GIT_COMMIT)$(DIRTY),unknown))

# ---- Flags ---------------------------------------------------------------------------------------

WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
# Only tests run sanitized code, and optimising it would cost more than it saves.
SANITIZERS := $(if $(SANITIZE),-Og -g1 -fsanitize=address$(comma)undefined -fno-sanitize-recover=all)
TRIPLET := $(shell $(CC) -print-multiarch)
ifdef DEPS
DEPS_LIBRARIES := $(abspath $(addprefix $(DEPS)/,lib lib64 lib/$(TRIPLET) usr/lib usr/lib/$(TRIPLET)))
DEPS_FLAGS := $(addprefix -isystem ,$(abspath $(addprefix $(DEPS)/,include usr/include usr/include/$(TRIPLET))))
DEPS_LINK := $(addprefix -L,$(DEPS_LIBRARIES)) $(addprefix -Xlinker -rpath=,$(DEPS_LIBRARIES))
endif
INCLUDES := -I. -I$(BUILD) $(addprefix -Ikernels/,. libpcr trace format) $(DEPS_FLAGS)

# Error-free sums need every operation rounded as written.
HOST_FLAGS := -std=c11 -D_GNU_SOURCE -fopenmp -ffp-contract=off $(INCLUDES) $(WARNINGS)
PLUGIN_FLAGS := -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -O2 -fPIC -shared
HOST_LIBRARIES := -lmpfr -lgmp -lgsl -lgslcblas -ljansson -lcsv -lzip -ldl -lm
# Debian keeps HDF5 in folders of its own.
HDF5_INCLUDE := -idirafter $(abspath $(DEPS)/usr/include/hdf5/serial)
NETCDF_HDF5 := -L$(abspath $(DEPS)/usr/lib/$(TRIPLET)/hdf5/serial) -lnetcdf -lhdf5
# An old-style rpath also serves the libraries' own dependencies, which a bundle needs.
HOST_LINK := -fopenmp $(SANITIZERS) -Xlinker --disable-new-dtags -Xlinker '-rpath=$$ORIGIN/lib' \
             $(DEPS_LINK) $(LDFLAGS)

CUDA_HOME := $(if $(NVCC),$(abspath $(dir $(realpath $(shell command -v $(NVCC))))..))
# Toolkits are laid out in several ways, so nvcc is asked where its own lies.
NVCC_PATHS = $(if $(NVCC),$(shell $(NVCC) --dryrun -E -x cu /dev/null 2>&1 | grep -E '^.. (INCLUDES|LIBRARIES)=' | tr '="' '  '))
nvcc_folders = $(abspath $(patsubst $1%,%,$(filter-out %/stubs,$(filter $1%,$(NVCC_PATHS)))))
CUDA_INCLUDE = $(addprefix -isystem ,$(call nvcc_folders,-I))
CUDA_LIBRARIES = $(call nvcc_folders,-L)
search = $(foreach folder,$1,-L$(folder) -Wl,-rpath,$(folder))
CUDA_RUNTIME = $(call search,$(CUDA_LIBRARIES)) -lcudart
CUPTI := $(wildcard $(CUDA_HOME)/extras/CUPTI)
CUPTI_INCLUDE = $(CUDA_INCLUDE) $(addprefix -isystem ,$(CUPTI:=/include))
# watch.so asks the driver for a kernel's parameters, which CUDA 12.4 made possible.
HAS_CUPTI := $(shell grep -ls cuKernelGetParamInfo /dev/null \
               $(addsuffix /cupti_driver_cbid.h,$(call nvcc_folders,-I) $(CUDA_HOME:=/include) $(CUPTI:=/include)))
HOST_SIDE := -O3
GPU_FLAGS := -std=c++17 $(INCLUDES) -Xcompiler -fPIC,-fvisibility=hidden \
             $(addprefix -Xcompiler ,$(WARNINGS)) $(if $(WERROR),-Werror all-warnings)
GPU_LINK = -arch=$(ARCH) -cudart shared $(addprefix -Xlinker -rpath=,$(CUDA_LIBRARIES)) -Xlinker --as-needed

# The emulator's cuda_runtime.h stands in for CUDA's. Like nvcc, the build fuses multiply-adds.
HOST_FMA := $(shell grep -qsw fma /proc/cpuinfo && echo -mfma)
EMULATED_FLAGS := -x c++ -std=c++17 -O2 -fopenmp -fPIC -fvisibility=hidden -fno-strict-aliasing \
                  -ffp-contract=fast $(HOST_FMA) -Ikernels/emulator -include cuda_runtime.h \
                  $(INCLUDES) $(WARNINGS) -Wno-unknown-pragmas

$(BUILD)/host.flags: FORCE | packages
	$(call remember,$(CC) $(CXX) $(HOST_FLAGS) $(CFLAGS) $(HOST_LINK) $(EMULATED_FLAGS))
$(BUILD)/gpu.flags: FORCE | packages
	$(call remember,$(NVCC) $(ARCH) $(GPU_FLAGS))
$(BUILD)/commit.h: FORCE
	$(call remember,$(hash)define PCRBENCH_COMMIT "$(COMMIT)")

PACKAGE_GROUPS := build $(if $(call asked,test% %-tests sanitize% lint tidy/% fuzz sweep tune examples benchmarks recordings),test) \
                  $(if $(call asked,bench advise shapes workloads sweep test%),plot) \
                  $(if $(call asked,lint tidy/% format),lint) $(call asked,fuzz) $(if $(call asked,openacc-example),offload)
packages:
	$(if $(SANITIZE)$(DEPS),@:,$(Q)scripts/packages.sh install $(PACKAGE_GROUPS))

# ---- Commands ------------------------------------------------------------------------------------
# OWN_FLAGS holds what one object needs beyond the rest.

compile_host = $(call part,host) $(CC) $(HOST_FLAGS) $(CFLAGS) $(SANITIZERS) $(OWN_FLAGS) -MMD -MP -c $< -o $@
compile_cpu = $(call part,cpu) $(CXX) $(EMULATED_FLAGS) $(SANITIZERS) $(OWN_FLAGS) -MMD -MP -c $< -o $@
# The PTX that nvcc makes on the way is left beside the object, for the tests to read.
define compile_gpu
$(call part,gpu) rm -rf $@.steps && mkdir $@.steps
$(Q)$(NVCC) -arch=$(ARCH) $(HOST_SIDE) $(GPU_FLAGS) $(OWN_FLAGS) --keep --keep-dir $@.steps -MMD -MP -c $< -o $@
$(Q)cat $@.steps/*.ptx > $(basename $(basename $@)).ptx && rm -r $@.steps
endef
compile_ptx = $(call part,ptx) $(NVCC) -arch=$(ARCH) $(GPU_FLAGS) $(OWN_FLAGS) -MMD -MP -MF $@.d -ptx $< -o $@
archive = $(Q)rm -f $@ && $(AR) qcs $@ $^

# ---- The harness ---------------------------------------------------------------------------------

NETCDF_HDF5_SOURCES := $(wildcard harness/program/observe/netcdf_hdf5/*.c)
HOST_SOURCES := $(filter-out harness/cli/main.c harness/program/preload/% harness/program/nvrtc/% $(NETCDF_HDF5_SOURCES), \
                  $(shell find harness reference -name '*.c' | sort))
PLOT_SCRIPTS := $(addprefix $(BUILD)/,$(wildcard plots/*.gp))

$(BUILD)/host/%.o: %.c $(BUILD)/host.flags | $(BUILD)/commit.h
	$(compile_host)
$(BUILD)/harness.a: $(HOST_SOURCES:%.c=$(BUILD)/host/%.o)
	$(archive)
$(BUILD)/pcrbench: $(BUILD)/host/harness/cli/main.o $(BUILD)/harness.a
	$(Q)$(CC) $^ $(HOST_LINK) $(HOST_LIBRARIES) -o $@
# It is loaded into users' compilers, so it never has sanitizers.
$(BUILD)/preload.so: $(wildcard harness/program/preload/*.[ch]) $(BUILD)/host.flags
	$(call part,host) $(CC) $(PLUGIN_FLAGS) $(filter %.c,$^) -o $@
$(BUILD)/audit.so: $(wildcard harness/program/nvrtc/*.c harness/program/preload/loaded.[ch]) $(BUILD)/host.flags
	$(call part,host) $(CC) $(PLUGIN_FLAGS) $(filter %.c,$^) -ldl -o $@
$(BUILD)/module/%.o: OWN_FLAGS := -fPIC -fvisibility=hidden $(HDF5_INCLUDE)
$(BUILD)/module/%.o: %.c $(BUILD)/host.flags
	$(compile_host)
$(BUILD)/netcdf_hdf5.so: $(patsubst %.c,$(BUILD)/module/%.o,$(NETCDF_HDF5_SOURCES) \
                           $(addprefix harness/base/,allocation.c failure.c text.c))
	$(Q)$(CC) -shared $^ $(HOST_LINK) $(NETCDF_HDF5) -ljansson -lcsv -o $@
$(BUILD)/plots/%.gp: plots/%.gp
	@mkdir -p $(@D) && cp $< $@
HEADER_SOURCES := kernels/pcrbench_solver.h kernels/libpcr/pcr.h \
                  $(wildcard kernels/trace/*.cuh kernels/trace/*.h kernels/format/*.cuh)
PUBLIC_HEADERS := $(addprefix $(BUILD)/include/,$(notdir $(HEADER_SOURCES)))
$(PUBLIC_HEADERS): $$(filter %/$$(@F),$(HEADER_SOURCES))
	@mkdir -p $(@D) && cp $< $@

# ---- Kernels: gpu/ holds what nvcc builds, cpu/ the same sources over the emulator ---------------

$(BUILD)/gpu/%.o: %.cu $(BUILD)/gpu.flags | $(BUILD)/commit.h
	$(compile_gpu)
$(BUILD)/gpu/%.ptx: %.cu $(BUILD)/gpu.flags
	$(compile_ptx)
$(BUILD)/cpu/%.o: %.cu $(BUILD)/host.flags
	$(compile_cpu)
$(BUILD)/cpu/%.o: %.cpp $(BUILD)/host.flags
	$(compile_cpu)

# $(call objects,gpu or cpu,PATTERNS)
objects = $(patsubst %,$(BUILD)/$1/%.o,$(basename $(wildcard $2)))
$(BUILD)/libpcr.a: $(call objects,gpu,kernels/libpcr/*.cu)
	$(archive)
$(BUILD)/libpcr.so: $(call objects,gpu,kernels/libpcr/*.cu)
	$(Q)$(NVCC) -shared $(GPU_LINK) -Xlinker -soname=libpcr.so.0 $^ -o $@ && ln -sf libpcr.so $@.0
$(BUILD)/gpu/traced.a: $(call objects,gpu,kernels/solvers/traced_rows.cu)
	$(archive)
$(BUILD)/cpu/emulated.a: $(call objects,cpu,kernels/libpcr/*.cu kernels/solvers/traced_rows.cu kernels/emulator/*.cpp)
	$(archive)

$(BUILD)/gpu/device.so: $(call objects,gpu,kernels/device/*.cu)
	$(Q)$(NVCC) -shared $(GPU_LINK) $^ -ldl -o $@
$(BUILD)/gpu/kernels/device/step.o: OWN_FLAGS := -fmad=false
$(BUILD)/gpu/kernels/functions/fast.o: OWN_FLAGS := -use_fast_math
$(BUILD)/gpu/functions.so: $(call objects,gpu,kernels/functions/*.cu)
	$(Q)$(NVCC) -shared $(GPU_LINK) $^ -o $@
$(BUILD)/gpu/watch.so: $(wildcard kernels/watch/*.[ch] harness/program/preload/loaded.[ch]) $(BUILD)/host.flags $(BUILD)/gpu.flags
	$(call part,gpu) $(CC) $(PLUGIN_FLAGS) $(CUPTI_INCLUDE) $(filter %.c,$^) $(CUDA_LIBRARIES:%=-L%/stubs) \
	    $(call search,$(CUDA_LIBRARIES) $(CUPTI:=/lib64)) -lcupti -lcuda -lstdc++ -lpthread -ldl -o $@

# ---- Variants: each kernel of kernels/variants.def under each of its flag sets -------------------

# variants.mk sets VARIANTS and EMULATED_VARIANTS, and NAME.source, NAME.flags and NAME.model for each.
# make writes it even in a dry run, which must install nothing, and so may have to do without it.
DRY_RUN := $(findstring n,$(filter-out --%,$(firstword -$(MAKEFLAGS))))
$(BUILD)/variants.mk: scripts/variant_rules.c kernels/variants.def harness/base/failure.c \
                      $(wildcard harness/model/variant.[ch] harness/model/flag_set.[ch]) | $(if $(DRY_RUN),,packages)
	$(Q)mkdir -p $(@D) && $(CC) -I. $(filter %.c,$^) -o $(@D)/variant_rules && $(@D)/variant_rules > $@
NEEDS_VARIANTS := $(filter-out clean help deps dist uninstall format lint tidy/% fuzz,$(call asked,%))
ifdef DRY_RUN
-include $(if $(NEEDS_VARIANTS),$(BUILD)/variants.mk)
else
include $(if $(NEEDS_VARIANTS),$(BUILD)/variants.mk)
endif

$(BUILD)/variants/%.flags: FORCE
	$(call remember,$($*.source) $($*.flags) $($*.model))
$(BUILD)/variants/%.gpu.o $(BUILD)/variants/%.ptx: OWN_FLAGS = $($*.flags)
$(BUILD)/variants/%.gpu.o: $$($$*.source) $(BUILD)/variants/%.flags $(BUILD)/gpu.flags
	$(compile_gpu)
$(BUILD)/variants/%.ptx: $$($$*.source) $(BUILD)/variants/%.flags $(BUILD)/gpu.flags
	$(compile_ptx)
# Jump threading would part a product from its sum, which the card fuses.
$(BUILD)/variants/%.cpu.o: OWN_FLAGS = -fno-thread-jumps $($*.model)
$(BUILD)/variants/%.cpu.o: $$($$*.source) $(BUILD)/variants/%.flags $(BUILD)/host.flags
	$(compile_cpu)

GPU_VARIANTS := $(VARIANTS:%=$(BUILD)/gpu/%.so)
CPU_VARIANTS := $(EMULATED_VARIANTS:%=$(BUILD)/cpu/%.so)
$(GPU_VARIANTS): $(BUILD)/gpu/%.so: $(BUILD)/variants/%.gpu.o $(BUILD)/libpcr.a $(BUILD)/gpu/traced.a
	$(Q)$(NVCC) -shared $(GPU_LINK) -Xlinker -Bsymbolic $^ -lcusparse -o $@
$(CPU_VARIANTS): $(BUILD)/cpu/%.so: $(BUILD)/variants/%.cpu.o $(BUILD)/cpu/emulated.a
	$(Q)$(CXX) -shared -fopenmp $(SANITIZERS) -Xlinker -Bsymbolic $^ -o $@

GPU_MODULES := device functions $(if $(HAS_CUPTI),watch)
GPU_PARTS := $(if $(NVCC),$(GPU_MODULES:%=$(BUILD)/gpu/%.so) $(GPU_VARIANTS))
CPU_PARTS := $(CPU_VARIANTS) $(BUILD)/pcrbench $(BUILD)/preload.so $(BUILD)/audit.so $(BUILD)/netcdf_hdf5.so $(PLOT_SCRIPTS) $(PUBLIC_HEADERS)
LIBRARIES := $(if $(NVCC),$(BUILD)/libpcr.a $(BUILD)/libpcr.so)
all: $(LIBRARIES) $(GPU_PARTS) $(CPU_PARTS)

# ---- Running -------------------------------------------------------------------------------------

RUNNABLE := $(GPU_PARTS) $(CPU_PARTS)
TOL ?= 1e-5
option = $(if $(value $2),$1 $(call quote,$(value $2)))
USER_OPTIONS = $(call option,--kernel,KERNEL) $(call option,--input,INPUT) $(ARGS)
NAMES_PROBLEM = $(value INPUT)$(filter --family% --input%,$(ARGS))
# Only the built-in suites on a card redraw plots/; other runs keep their plots with their results.
PLOTS = $(if $(CARD_ARCH),$(if $(strip $(USER_OPTIONS)),,--plots plots))

bench: $(RUNNABLE)
	@$(if $(NVCC),:,echo 'nvcc was not found, so no kernel was built for a GPU; NVCC=path names it.' >&2)
	$(Q)$(BUILD)/pcrbench bench $(if $(NAMES_PROBLEM),$(if $(CARD_ARCH),,--device cpu),--suite standard) \
	    $(call option,--tol,TOL) $(PLOTS) $(USER_OPTIONS)
advise: $(RUNNABLE)
	$(Q)$(BUILD)/pcrbench advise $(if $(NAMES_PROBLEM),,--family dominant --n 512 --batch 3000) \
	    $(call option,--tol,TOL) $(USER_OPTIONS)
shapes workloads: $(RUNNABLE)
	$(Q)$(BUILD)/pcrbench bench --suite $@ $(PLOTS) $(ARGS)
sweep: $(RUNNABLE) $(BUILD)/benchmarks/sweep.gpu
	$(Q)PCRBENCH_HOME=$(BUILD) $(BUILD)/benchmarks/sweep.gpu plots
tune: $(RUNNABLE) $(BUILD)/benchmarks/tune.gpu
	$(Q)PCRBENCH_HOME=$(BUILD) $(BUILD)/benchmarks/tune.gpu

# ---- Tests ---------------------------------------------------------------------------------------
# C tests and emulated CUDA tests run in a second tree, built with ASan and UBSan. Tests under
# tests/gpu, and the CUDA tests as nvcc builds them, run in the first. Without a card these could only
# skip, so the first tree is left out, and tests/gpu joins the second, with the PTX that it reads.

GPU_TESTS ?= $(CARD_ARCH)
C_TESTS := $(patsubst %.c,%,$(wildcard tests/*/test_*.c))
CUDA_TESTS := $(patsubst %.cu,%,$(wildcard tests/*/test_*.cu))
C_BENCHMARKS := $(patsubst %.c,%,$(wildcard benchmarks/*.c))
PLAIN_TESTS := $(filter tests/gpu/%,$(C_TESTS)) $(if $(NVCC),$(CUDA_TESTS:%=%.gpu))
SANITIZED_TESTS := $(filter-out tests/gpu/%,$(C_TESTS) $(CUDA_TESTS:%=%.cpu)) \
                   $(if $(GPU_TESTS),,$(filter tests/gpu/%,$(C_TESTS)))

TEST_SUPPORT := $(patsubst %.c,$(BUILD)/host/%.o,$(wildcard tests/support/*.c)) $(BUILD)/harness.a
link_test = $(Q)mkdir -p $(@D) && $1 $^ $(HOST_LINK) $2 -lcmocka $(HOST_LIBRARIES) -o $@
$(addprefix $(BUILD)/,$(C_TESTS) $(C_BENCHMARKS)): $(BUILD)/%: $(BUILD)/host/%.o $(TEST_SUPPORT)
	$(call link_test,$(CC))
# This test writes its files through the libraries, which the program itself never links.
$(BUILD)/host/tests/program/test_stored_file.o: OWN_FLAGS := $(HDF5_INCLUDE)
$(BUILD)/tests/program/test_stored_file: HOST_LIBRARIES += $(NETCDF_HDF5)
$(BUILD)/tests/program/test_stored_file: | $(BUILD)/netcdf_hdf5.so
$(BUILD)/%.cpu: $(BUILD)/cpu/%.o $(BUILD)/cpu/emulated.a $(TEST_SUPPORT)
	$(call link_test,$(CXX))
$(BUILD)/%.gpu: $(BUILD)/gpu/%.o $(BUILD)/libpcr.a $(TEST_SUPPORT)
	$(call link_test,$(CXX),$(CUDA_RUNTIME))
# A test's own host code runs once. nvcc optimises the device code all the same.
$(BUILD)/gpu/tests/%.o: HOST_SIDE := -O0
$(BUILD)/cpu/tests/%.o: OWN_FLAGS := $(if $(SANITIZE),-O0)

BENCHMARKS := $(C_BENCHMARKS) $(if $(NVCC),$(patsubst %.cu,%.gpu,$(wildcard benchmarks/*.cu)))
benchmarks: $(BENCHMARKS:%=$(BUILD)/%)

SANITIZED_TREE := BUILD=$(BUILD)/sanitized SANITIZE=1
sanitized-tests: $(CPU_PARTS) $(SANITIZED_TESTS:%=$(BUILD)/%)
sanitized: | packages
	@$(MAKE) $(SANITIZED_TREE) sanitized-tests
plain-tests: all $(PLAIN_TESTS:%=$(BUILD)/%) $(if $(NVCC),examples)

# The sanitized tests run side by side, each into a log.
$(BUILD)/tests/%.log: $(BUILD)/tests/% $(CPU_PARTS) FORCE
	$(Q)scripts/run-tests.sh --log $<
PTX := $(VARIANTS:%=$(BUILD)/variants/%.ptx) $(patsubst %.cu,$(BUILD)/gpu/%.ptx,$(wildcard kernels/libpcr/*.cu))
$(BUILD)/tests/gpu/test_ptx.log: $(if $(NVCC),$(PTX))
SANITIZED_LOGS := $(SANITIZED_TESTS:%=$(BUILD)/sanitized/%.log)
# ASan cannot start under a memory cap, so test_limits runs the first tree's program.
sanitized-logs: $(if $(GPU_TESTS),$(BUILD)/pcrbench) | packages
	@$(MAKE) $(SANITIZED_TREE) $(SANITIZED_LOGS)

# The rest may need the whole card, or a quiet machine, so they run one by one at the end.
test: sanitized-logs $(if $(GPU_TESTS),plain-tests)
	@$(if $(GPU_TESTS),:,printf '%-60s skipped: no GPU\n' $(CUDA_TESTS:%=$(BUILD)/%.gpu))
	$(Q)scripts/run-tests.sh $(SANITIZED_LOGS) $(if $(GPU_TESTS),$(PLAIN_TESTS:%=$(BUILD)/%))

# The tests that launch every kernel in their own process, at sizes that the tools can follow.
WATCHED_TESTS := tests/gpu/test_variants $(addsuffix .gpu,$(filter-out %/test_planner,$(filter tests/library/% %/test_records %/test_lines,$(CUDA_TESTS))))
# The cache flush is huge and the hold only waits; under the tools they would take most of the time.
UNWATCHED := --kernel-name-exclude kns=read_all --kernel-name-exclude kns=await_release
watch/%: plain-tests
	@RUN_UNDER='compute-sanitizer --tool $(firstword $(subst /, ,$*)) --error-exitcode 1 $(UNWATCHED)' \
	    scripts/run-tests.sh $(BUILD)/$(subst memcheck/,,$(subst racecheck/,,$*))
sanitize: $(foreach tool,memcheck racecheck,$(WATCHED_TESTS:%=watch/$(tool)/%))

# What test_replay goes through. They must be made again when a record's layout or a job's key changes.
RECORDERS := $(addprefix $(BUILD)/tests/gpu/,test_judge test_precision)
recordings: all $(RECORDERS)
	$(Q)rm -rf $(BUILD)/recordings && RECORDINGS=$(abspath $(BUILD))/recordings scripts/run-tests.sh $(RECORDERS)
	$(Q)for name in $$(ls $(BUILD)/recordings); do \
	    tar -C $(BUILD)/recordings --owner=0 --group=0 -cJf tests/recordings/$$name.tar.xz $$name; done

test-install: | packages
	$(Q)tests/packaging/check.sh $(BUILD)

FUZZ_SECONDS ?= 600
fuzz: | packages
	tests/fuzz/run.sh $(FUZZ_SECONDS) $(BUILD)

# ---- Other cards ---------------------------------------------------------------------------------
# Only device code differs between cards. It is compiled for each, with little optimisation, into
# cards/NAME.CARDS, where NAME is a variant or a source. Cards joined by + read the same source, so
# they share the PTX of the first.

ARCHITECTURES := sm_75 sm_80+sm_86+sm_89 sm_90 sm_100+sm_120
DEVICE_CODE := $(basename $(wildcard $(patsubst %,kernels/%/*.cu,libpcr device functions))) \
               pcr-precise pcr5n-fastmath thomas cusparse
QUICKLY = $(shell $(NVCC) --help | grep -q -e --Ofast-compile && echo --Ofast-compile max)
for_cards = -arch=$(patsubst sm_%,compute_%,$(firstword $1)) $(addprefix -code=,$1)
$(BUILD)/cards/%: $$(or $$($$(basename $$*).source),$$(basename $$*).cu) $(BUILD)/gpu.flags | $(BUILD)/commit.h
	$(call part,cards) $(NVCC) $(call for_cards,$(subst +, ,$(subst .,,$(suffix $*)))) $(GPU_FLAGS) \
	    $($(basename $*).flags) $(QUICKLY) -MMD -MP -MF $@.d -fatbin $< -o $@
architecture/%: $$(addprefix $(BUILD)/cards/,$$(addsuffix .$$*,$(DEVICE_CODE))) ;
architectures: $(GPU_PARTS) $(if $(NVCC),$(addprefix architecture/,$(filter-out $(ARCH),$(ARCHITECTURES))))

# ---- Examples ------------------------------------------------------------------------------------

EXAMPLE_LINK = -L$(BUILD) -lpcr -Xlinker '-rpath=$$ORIGIN/..' $(CUDA_RUNTIME)
# Without DEPS, it is installed along with the other packages.
FORTRAN := $(if $(DEPS),$(shell command -v gfortran),gfortran)
$(BUILD)/examples/%: examples/%.c $(BUILD)/libpcr.so
	$(Q)mkdir -p $(@D) && $(CC) -std=c11 $(INCLUDES) $(CUDA_INCLUDE) $(WARNINGS) $< $(EXAMPLE_LINK) -o $@
$(BUILD)/examples/%: kernels/libpcr/pcr.f90 examples/%.f90 $(BUILD)/libpcr.so
	$(Q)mkdir -p $(@D) && gfortran -std=f2018 -Wall $(if $(WERROR),-Werror) -J$(@D) $(filter %.f90,$^) $(EXAMPLE_LINK) -o $@
$(BUILD)/examples/heat: $(BUILD)/gpu/examples/heat.o
	$(Q)mkdir -p $(@D) && $(NVCC) $(GPU_LINK) $< -o $@
openacc-example: $(BUILD)/examples/heat-acc
$(BUILD)/examples/heat-acc: examples/heat.f90 examples/offload.flags | packages
	$(Q)mkdir -p $(@D) && gfortran -Wall $(if $(WERROR),-Werror) @examples/offload.flags $< -o $@
examples: $(addprefix $(BUILD)/examples/,solve_batch write_obj.gpu heat $(if $(FORTRAN),solve_columns))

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
# The file COMMIT tells a build of the archive which commit it came from.
ARCHIVE := $(BUILD)/pcrbench-$(VERSION).tar
dist:
	$(Q)mkdir -p $(BUILD) && echo $(GIT_COMMIT) > $(BUILD)/COMMIT
	$(Q)git archive --prefix=pcrbench-$(VERSION)/ -o $(ARCHIVE) HEAD
	$(Q)tar -rf $(ARCHIVE) -C $(BUILD) --owner=0 --group=0 --transform 's|^|pcrbench-$(VERSION)/|' COMMIT
	$(Q)gzip -nf $(ARCHIVE) && echo 'Wrote $(ARCHIVE).gz' >&2

# ---- Linters -------------------------------------------------------------------------------------

CODE := $(shell find $(wildcard kernels harness reference tests examples benchmarks scripts) -type f -not -path "tests/cases/*" \
          \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cpp' \) | sort)
# The sample programs for `judge` launch kernels with <<<...>>>, which is not C++.
TIDIED := $(filter-out %.h %.cuh tests/program/programs/% examples/heat.cu,$(CODE))
NEEDS_TOOLKIT := kernels/device/% kernels/watch/% kernels/solvers/cusparse.cu examples/solve_batch.c
TIDY := $(addprefix tidy/,$(filter-out $(if $(NVCC),,$(NEEDS_TOOLKIT)) $(if $(HAS_CUPTI),,kernels/watch/%),$(TIDIED)))

# clang reads GCC's omp.h, less one attribute, because its own comes in a package that evicts others.
$(BUILD)/lint/omp.h: $(BUILD)/host.flags
	$(Q)mkdir -p $(@D) && sed 's/__malloc__ (omp_free)/__malloc__/' "$$($(CC) -print-file-name=include/omp.h)" > $@
TIDY_C = $(HOST_FLAGS) $(CUPTI_INCLUDE) $(HDF5_INCLUDE) -idirafter $(BUILD)/lint
# CUDA sources are read as C++, since clang lags behind CUDA: over the emulator, or where that
# cannot serve, over the host's side of the toolkit's headers.
TIDY_TOOLKIT = -x c++ -std=c++17 $(INCLUDES) $(CUDA_INCLUDE) -D__CUDA_ARCH_LIST__=900 -include device_launch_parameters.h
tidy_flags = $(if $(filter %.c,$1),$(TIDY_C),$(if $(filter $(NEEDS_TOOLKIT),$1),$(TIDY_TOOLKIT),$(EMULATED_FLAGS)))
# The analyser leaves a function after this many steps. clang's own 225000 more than doubles the time.
LINT_STEPS ?= 25000
tidy/%: FORCE $(BUILD)/commit.h $(BUILD)/lint/omp.h | packages
	$(Q)clang-tidy --quiet $* -- $(filter-out -fopenmp,$(call tidy_flags,$*)) -Wno-unknown-pragmas \
	    -Xclang -analyzer-config -Xclang max-nodes=$(LINT_STEPS) 2>/dev/null
# tsort fails if the harness's folders include each other in a circle.
lint: $(TIDY)
	$(Q)grep -rHo '^#include "harness/.*/' harness | sed 's|/[^/]*:#include "| |; s|/$$||' | tsort >/dev/null
	$(Q)clang-format --dry-run --Werror $(CODE)
format: | packages
	$(Q)clang-format -i $(CODE)

help:
	@sed -n '/^## Targets/,/^## A/{/^[|]/p;/^$$/p}' docs/building.md
clean:
	rm -rf $(BUILD)

.PHONY: all packages bench advise shapes workloads sweep tune benchmarks sanitized sanitized-tests sanitized-logs \
        plain-tests test recordings test-install sanitize fuzz architectures examples openacc-example install uninstall bundle deps dist \
        lint format help clean FORCE
-include $(shell find $(BUILD) -name '*.d' -not -path '$(BUILD)/sanitized/*' 2>/dev/null)
