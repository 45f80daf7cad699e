# Builds the core as a static library, and drive.c against it, with no Python:
#
#   sudo apt-get install g++ make pkg-config libbullet-dev libstb-dev
#   make -j -C examples && build/examples/drive

OUT := ../build/examples
SOURCES := $(filter-out ../csrc/bindings/% ../csrc/xr/%,$(wildcard ../csrc/*/*.c ../csrc/*/*.cpp))
OBJECTS := $(SOURCES:../csrc/%=$(OUT)/%.o)

CFLAGS ?= -O2
CXXFLAGS ?= -O2
# Exact replay depends on the last two.
COMMON := -I../csrc $(shell pkg-config --cflags bullet stb) -pthread -MMD -DNDEBUG \
	-fno-fast-math -ffp-contract=off

$(OUT)/drive: $(OUT)/drive.o $(OUT)/librollwalk.a
	$(CXX) $(LDFLAGS) $^ $(shell pkg-config --libs bullet) -pthread -o $@

$(OUT)/librollwalk.a: $(OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(OUT)/drive.o: drive.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -std=c11 $(COMMON) -c $< -o $@

$(OUT)/%.c.o: ../csrc/%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -std=c11 $(COMMON) -c $< -o $@

$(OUT)/%.cpp.o: ../csrc/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -std=c++17 $(COMMON) -c $< -o $@

-include $(OBJECTS:.o=.d) $(OUT)/drive.d
