package infer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/project"
)

type files map[string]string

// proposed returns the values of each key, after checking that they load as a configuration.
func proposed(t *testing.T, tree files) map[string]string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, content string) {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range tree {
		write(name, content)
	}
	proposal, err := Project(dir)
	if err != nil {
		t.Fatal(err)
	}
	write(ConfigName, string(proposal.TOML()))
	if _, _, err := project.LoadConfig(project.OpenTree(dir), nil); err != nil {
		t.Fatalf("%v\n%s", err, proposal.TOML())
	}
	values := map[string]string{}
	for _, setting := range proposal.Settings {
		var all []string
		for _, group := range setting.Groups {
			all = append(all, group.Values...)
		}
		slices.Sort(all)
		values[setting.Key] = strings.Join(all, " ")
	}
	return values
}

const (
	cutlass  = "#include <cutlass/cutlass.h>\n"
	mappings = "A = collections.OrderedDict([])\nCUDA_TO_HIP_MAPPINGS = [A]"
)

type proposalTest struct {
	name string
	tree files
	want map[string]string // "" for a key that must be absent
}

func holdProposals(t *testing.T, tests []proposalTest) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := proposed(t, test.tree)
			for key, want := range test.want {
				if got[key] != want {
					t.Errorf("%s = %q, want %q", key, got[key], want)
				}
			}
		})
	}
}

func TestProposals(t *testing.T) {
	holdProposals(t, []proposalTest{
		{"plain CUDA", files{"a.cu": "", "b.cpp": "", "README.md": "run hipify-perl", "Makefile": "# hipify-perl"},
			map[string]string{"converter": "hipshift", "sources": "**/*.{cpp,cu}", "cuda_only": ""}},
		{"hipify-perl", files{"a.cu": "", "Makefile": "GPU_TARGETS ?= gfx90a gfx1100 gfx1\nF = -DMY_USE_HIP -DFAST\nall:\n\thipify-perl a.cu"},
			map[string]string{"converter": "perl", "targets": "gfx1100 gfx90a", "defines": "MY_USE_HIP"}},
		{"HIP beside CUDA", files{"a.cu": "", "b.hip": cutlass},
			map[string]string{"converter": "none", "sources": "**/*.{cu,hip}", "cuda_only": "**/*.cu"}},
		{"HIP in .cpp files", files{"a.cpp": "#include <hip/hip_runtime.h>"},
			map[string]string{"converter": "none", "sources": "**/*.cpp"}},
		{"extension through a helper", files{"a.cu": "", "tools/builder.py": "from torch.utils.cpp_extension import CUDAExtension"},
			map[string]string{"converter": "torch", "sources": "**/*.cu"}},
		{"alias header", files{
			"a.cu": "", "cpu.cpp": "",
			"hip.h":          "#define cudaFree hipFree\nusing cudaStream_t = hipStream_t;\ntypedef hipError_t cudaError_t;",
			"CMakeLists.txt": "add_compile_definitions(X_USE_HIP X_HIP_GRAPHS)\nif(NOT X_HIP)\nadd_definitions(-DY_HIP)\nendif()",
		}, map[string]string{"converter": "none", "sources": "**/*.{cpp,cu} hip.h", "defines": "X_USE_HIP"}},
		{"extension", files{
			"ext/a.cu": "", "ext/b.cu": "", "ext/c.cu": "", "other.cu": "",
			"ext/setup.py": "if BUILD_CUDA:\n  s = ['a.cu']\nif IS_ROCM:\n  s += ['c.cu']\nelse:\n  s += [\n    'b.cu', 'c.cu']\nCUDAExtension('x', s)",
		}, map[string]string{"converter": "torch", "sources": "ext/**/*.cu", "cuda_only": "ext/b.cu"}},
		{"pinned version 1", files{
			"a.cu": "", "m.json": `{"custom_map": {}}`, "third_party/h/cuda_to_hip_mappings.py": mappings,
			"CMakeLists.txt": "hipify(CUDA_SOURCE_DIR ${CMAKE_SOURCE_DIR} CUSTOM_MAP_FILE m.json)",
		}, map[string]string{"converter": "torch-v1", "converter_maps": "m.json third_party/h/cuda_to_hip_mappings.py"}},
		{"pinned version 2, with a configuration", files{
			"src/a.cu": "", "src/inc/a.h": "", "h/cuda_to_hip_mappings.py": mappings, "h/v2/cuda_to_hip_mappings.py": mappings,
			"h.json": `{"project_directory": "src", "header_include_dirs": ["inc"]}`, "CMakeLists.txt": "hipify(CONFIG_FILE h.json)",
		}, map[string]string{"converter": "torch", "converter_maps": "h/v2/cuda_to_hip_mappings.py", "converter_include_dirs": "src/inc", "sources": "src/**/*.cu"}},
		{"what only NVIDIA has", files{
			"guarded.cu": "#ifndef USE_ROCM\n" + cutlass + "#endif\n", "lane.cu": `void f() { asm("mov.u32 %0, %laneid;"); }`,
			"gemm/a.cu": `#include "g.h"`, "gemm/g.h": "#ifndef G\n#define G\n" + cutlass + "#endif\n",
			"wmma.cu": "#include <mma.h>", "odd [1]/ptx.cu": `void f() { asm volatile("mma.sync.aligned"); }`,
			"gen/a_template.cu": "{% if x %}", "gen/b/b_template.cu": "{%- if x %}", "gen/real.cu": "",
		}, map[string]string{"cuda_only": "gemm/** odd ?1?/** wmma.cu"}},
		{"a source that ROCm certainly builds stays, however broken", files{
			"a.cu": cutlass, "b.cu": "", "CMakeLists.txt": "hipify(CUDA_SOURCE_DIR .)\nadd_library(x a.cu b.cu)",
		}, map[string]string{"cuda_only": ""}},
		{"CMake branches", files{
			"both.cu": "", "flag.cu": "", "chain.cu": "", "keyword.cu": "", "filtered.cu": "", "unlisted.cu": "",
			"sub/s.cu": "", "sub/CMakeLists.txt": "add_library(s s.cu)",
			"CMakeLists.txt": `
				if(USE_CUDA)
				  add_library(a flag.cu) # the flag may be on for ROCm too
				endif()
				if(USE_CUDA)
				  add_library(b chain.cu both.cu)
				elseif(USE_HIP)
				  add_library(b both.cu)
				endif()
				set(list filtered.cu)
				if(USE_ROCM)
				  list(FILTER list EXCLUDE REGEX "^f.*\\.cu$")
				endif()
				my_library(SRCS ${list} CUDA_SRCS keyword.cu HIP_SRCS)
				if(WITH_SUB)
				  if(NOT (GPU STREQUAL "CUDA"))
				    message(FATAL_ERROR "no")
				  endif()
				  add_subdirectory(sub)
				endif()`,
		}, map[string]string{"cuda_only": "chain.cu filtered.cu keyword.cu sub/**"}},
		{"a pattern that names both platforms", files{
			"a.cu": "", "b.cu": "", "CMakeLists.txt": "if(GPU MATCHES \"HIP|CUDA\")\nadd_library(x a.cu)\nendif()",
		}, map[string]string{"cuda_only": ""}},
		{"a CUDA flag that ROCm needs too", files{
			"cpu.cpp": "", "amd.cu": "", "nvidia.cu": "",
			"CMakeLists.txt": "if(NOT USE_CUDA)\nadd_library(x cpu.cpp)\nelseif(USE_ROCM)\nadd_library(x amd.cu)\nelse()\nadd_library(x nvidia.cu)\nendif()",
		}, map[string]string{"cuda_only": "nvidia.cu"}},
		{"a stop that a build need not meet", files{
			"a.cu": "", "b.cu": "", "CMakeLists.txt": `
				foreach(name ${missing})
				  message(FATAL_ERROR "no ${name}")
				endforeach()
				if(DEFINED OLD_HIP)
				  message(FATAL_ERROR "renamed")
				endif()
				add_library(x a.cu)`,
		}, map[string]string{"cuda_only": ""}},
		{"a folder that is switched off, with a mark, CRLF and a name beyond ASCII", files{
			"a.cu": "", "caf\u00e9.cu": "", "CMakeLists.txt": "\ufeffreturn()\r\nadd_library(x\r\n caf\u00e9.cu)\r\n",
		}, map[string]string{"cuda_only": "caf\u00e9.cu"}},
		{"a function keeps its variables", files{
			"a.cu": "", "b.cu": "", "CMakeLists.txt": "set(s a.cu)\nfunction(f)\nset(s b.cu)\nendfunction()\nif(NOT USE_HIP)\nadd_library(x ${s})\nendif()",
		}, map[string]string{"cuda_only": "a.cu"}},
		{"setup.py is read as Python", files{
			"wrapped.cu": "", "short.cu": "", "none.cu": "", "member.cu": "", "after.cu": "",
			"setup.py": `"""Not a call: CUDAExtension()."""
if (
    not IS_ROCM
):
    s = [root / "wrapped.cu"]
if not IS_ROCM: s += ["short.cu"]
if torch.version.hip is None:
    s += ["none.cu"]
if "cuda" in backends:
    s += ["member.cu"]
def more():
    if IS_ROCM:
        return []
    return ["after.cu"]`,
		}, map[string]string{"converter": "hipshift", "cuda_only": "after.cu none.cu short.cu wrapped.cu"}},
		{"a switch that is compared with a truth value", files{
			"amd.cu": "", "nvidia.cu": "", "dead.cu": "",
			"CMakeLists.txt": `
				if(USE_HIP STREQUAL "ON")
				  add_library(x amd.cu)
				else()
				  add_library(x nvidia.cu)
				endif()
				if(NOT TRUE)
				  add_library(y dead.cu)
				endif()`,
		}, map[string]string{"cuda_only": "dead.cu nvidia.cu"}},
		{"a test for some releases is no test for ROCm", files{
			"a.cu": "", "b.cu": "", "CMakeLists.txt": "if(OLD_ROCM)\nadd_library(x a.cu)\nelse()\nadd_library(x b.cu)\nendif()",
		}, map[string]string{"cuda_only": ""}},
		{"a setup.py runs as a program", files{
			"a.cu": cutlass, "b.cu": "", "setup.py": "if __name__ == '__main__':\n  CUDAExtension('x', ['a.cu', 'b.cu'])",
		}, map[string]string{"converter": "torch", "cuda_only": ""}},
		{"a list that an option may replace is still built by default", files{
			"a.cu": cutlass, "b.cu": "",
			"CMakeLists.txt": "hipify(CUDA_SOURCE_DIR .)\nset(s a.cu)\nif(OPTION)\nset(s b.cu)\nendif()\nadd_library(x ${s})",
		}, map[string]string{"cuda_only": ""}},
		{"the build files that check reads", files{"a.cu": "", "Makefile.rocm": "GPU_TARGETS = gfx90a", "Dockerfile.md": "GPU_TARGETS=gfx908"},
			map[string]string{"targets": "gfx90a"}},
		{"targets that are taken out", files{"a.cu": "", "CMakeLists.txt": "set(GPU_TARGETS gfx90a)\nlist(REMOVE_ITEM GPU_TARGETS gfx900)"},
			map[string]string{"targets": "gfx90a"}},
		{"broken CMake", files{"a.cu": "", "CMakeLists.txt": "set(a ${a}${a} \"${\")\nif(\ninclude(CMakeLists.txt)) else() endif() if(x) list() file(GLOB) \""},
			map[string]string{"converter": "hipshift", "sources": "**/*.cu"}},
	})
}
