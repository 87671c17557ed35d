package infer

import (
	"strings"
	"testing"
)

const (
	hipCMake   = "project(p CXX)\nif(P_HIP)\nenable_language(HIP)\nendif()\n"
	hipCall    = "void f() { hipDeviceSynchronize(); }\n"
	cudaCall   = "void f() { cudaDeviceSynchronize(); }\n"
	kernel     = "__global__ void k(int *p) { p[threadIdx.x] = 0; }\n"
	hipHeader  = "#include <hip/hip_runtime.h>\n"
	cudaHeader = "#include <cuda_runtime.h>\n"
	ptx        = "__global__ void fence() { asm(\"membar.gl;\"); }\n"
	aliases    = hipHeader + "#define cudaFree hipFree\n#define cudaMalloc hipMalloc\n#define cudaDeviceSynchronize hipDeviceSynchronize\n"
	extension  = "from torch.utils.cpp_extension import CUDAExtension\nCUDAExtension('x', sources)\n"
)

func TestSwitchesComeFromTheCode(t *testing.T) {
	holdProposals(t, []proposalTest{
		{"a branch for each platform, whatever the macros are called", files{
			"CMakeLists.txt": hipCMake,
			"a.cpp":          "#if defined(RED)\n" + hipHeader + hipCall + "#elif defined(GREEN)\n" + cudaHeader + cudaCall + "#elif defined(BLUE)\n#include <sycl/sycl.hpp>\nsycl::queue q;\n#endif\n",
		}, map[string]string{"converter": "none", "defines": "RED"}},
		{"one macro with a value for each platform", files{
			"CMakeLists.txt": hipCMake,
			"a.cpp":          "#if BACKEND == 1\n" + cudaHeader + cudaCall + "#elif BACKEND == 2\n" + hipHeader + hipCall + "#endif\n",
		}, map[string]string{"defines": "BACKEND=2"}},
		{"a switch that is derived, and one behind an include", files{
			"CMakeLists.txt": hipCMake, "config.h.in": "#cmakedefine P_HIP\n#cmakedefine P_SOLVER\n",
			"gpu.h":    "#if defined(P_HIP) || defined(P_CUDA)\n#define ANY\n#endif\n",
			"solver.h": kernel,
			"a.c":      "#include \"gpu.h\"\n#ifdef ANY\n" + kernel + "#ifdef P_SOLVER\n#include \"solver.h\"\n#endif\n#endif\n",
		}, map[string]string{"defines": "P_HIP P_SOLVER", "sources": "**/*.c"}},
		{"a default that the build overrides", files{
			"CMakeLists.txt": hipCMake, "config.h.in": "#cmakedefine01 P_HIP\n",
			"a.cpp": "#ifndef P_HIP\n#define P_HIP 0\n#endif\n#if P_HIP\n" + hipHeader + hipCall + "#endif\n",
		}, map[string]string{"defines": "P_HIP"}},
		{"a macro that no build file knows stays unknown", files{
			"CMakeLists.txt": hipCMake, "a.hip": kernel + "#ifdef INTERNAL\n" + kernel + "#endif\n",
		}, map[string]string{"defines": "", "undefines": ""}},
		{"an option stays off if it hides as much as it brings", files{
			"CMakeLists.txt": hipCMake + "option(FAST \"\")", "a.hip": "#ifdef FAST\n" + kernel + "#else\n" + kernel + "#endif\n",
		}, map[string]string{"defines": "", "undefines": "FAST"}},
		{"CUDA is any GPU in a converted project", files{
			"setup.py": extension + "m = [('WITH_CUDA', None)]", "a.cpp": "#ifdef WITH_CUDA\n" + cudaHeader + cudaCall + ptx + "#endif\n",
		}, map[string]string{"converter": "torch", "defines": "WITH_CUDA"}},
		{"also if a build without it has more stand-ins", files{
			"setup.py": extension + "m = [('WITH_CUDA', None)]", "a.cpp": "#ifdef WITH_CUDA\n" + cudaCall + "#else\n#define __device__\n#define __host__\n#endif\n",
		}, map[string]string{"defines": "WITH_CUDA"}},
		{"but not beside a branch for ROCm", files{
			"setup.py": extension + "m = [('WITH_CUDA', None), ('WITH_HIP', None)]",
			"a.cpp":    "#ifdef WITH_CUDA\n" + cudaCall + "#elif defined(WITH_HIP)\n" + hipCall + "#endif\n",
		}, map[string]string{"defines": "WITH_HIP", "undefines": "WITH_CUDA"}},
		{"an option whose code cannot build is NVIDIA's", files{
			"setup.py": extension + "m = [('FUSED', None)]", "a.cu": kernel + kernel + kernel + "#ifdef FUSED\n" + ptx + "#endif\n",
		}, map[string]string{"defines": "", "undefines": "FUSED"}},
		{"a lone error in much code is a break", files{
			"setup.py": extension + "m = [('FUSED', None)]", "a.cu": "#ifdef FUSED\n" + strings.Repeat(kernel, 30) + ptx + "#endif\n",
		}, map[string]string{"defines": "FUSED"}},
	})
}

func TestSourcesComeFromTheBuildAndTheTrial(t *testing.T) {
	holdProposals(t, []proposalTest{
		{"a CUDA back end beside a HIP one", files{
			"Makefile": "CXX = hipcc\nSRC = $(wildcard */*.cpp)", "hip/a.cpp": hipHeader + hipCall, "cuda/a.cpp": cudaHeader + cudaCall, "slip/a.cpp": cudaCall,
		}, map[string]string{"converter": "none", "cuda_only": "cuda/**"}},
		{"a header that ROCm's sources read is broken, and no reason to drop the others", files{
			"Makefile": "CXX = hipcc\nSRC = $(wildcard */*.cpp)", "common.h": "#include <cudnn.h>\n",
			"hip/a.cpp": hipHeader + "#include \"common.h\"\n", "core/b.cpp": "#include \"common.h\"\n",
		}, map[string]string{"cuda_only": ""}},
		{"a folder for CUDA whose sources have no CUDA yet", files{
			"Makefile": "CXX = hipcc", "a.hip": kernel, "cuda/test.cpp": "",
		}, map[string]string{"cuda_only": "cuda/**"}},
		{"a builder class", files{
			"amd.cu": ptx, "nv.cu": kernel, "retired.cu": ptx, "harmless.cu": kernel, "shared.cu": kernel,
			"builders/b.py": extension + "class B:\n  def sources(self):\n    if torch.version.hip:\n      return ['amd.cu', 'shared.cu']\n    return ['nv.cu', 'shared.cu']\n",
		}, map[string]string{"converter": "torch", "cuda_only": "nv.cu retired.cu"}},
		{"an extension under another name", files{
			"a.cu": kernel, "setup.py": "from torch.utils.cpp_extension import CUDAExtension as E\nkind = E\nkind('x', ['a.cu'])",
		}, map[string]string{"converter": "torch"}},
		{"a docstring runs no converter", files{"a.cu": kernel, "tool.py": "\"\"\"Like cpp_extension's CUDAExtension.\"\"\""}, map[string]string{"converter": "hipshift"}},
		{"a vendored hipify", files{
			"a.cu": kernel, "tools/hipify/cuda_to_hip_mappings.py": mappings, "tools/amd.py": "from hipify import hipify_python\nhipify_python.hipify(project_directory='.')",
		}, map[string]string{"converter": "torch-v1", "converter_maps": "tools/hipify/cuda_to_hip_mappings.py"}},
		{"sed after hipify-perl", files{
			"a.cu": kernel, "port.sh": "hipify-perl a.cu > a.hip\nsed -i -e 's#<a\\.h>#<b/a.h>#g' \\\n -e \"s/x::y/x::z/; s/\\(a*\\)/\\1/\" a.hip\n# sed 's/old/new/'",
		}, map[string]string{"converter": "perl", "converter_replacements": "<a.h> -> <b/a.h> x::y -> x::z"}},
		{"a script that only mentions a converter", files{
			"CMakeLists.txt": hipCMake, "a.cpp": hipHeader + hipCall, "once.sh": "hipify-perl old.cu",
		}, map[string]string{"converter": "none"}},
		{"a stray include of HIP is no ROCm build", files{
			"a.cu": cudaHeader + strings.Repeat(cudaCall, 20), "probe.cpp": hipHeader,
		}, map[string]string{"converter": "hipshift"}},
		{"functions of CMake", files{
			"one.cu": "", "two.cu": "", "three.cu": "", "four.cu": "",
			"cmake/Gpu.cmake": `
				function(add_gpu name)
				  cmake_parse_arguments(ARG "" "" "ALL;GREEN" ${ARGN})
				  add_library(${name} ${ARG_ALL})
				  if(NOT USE_HIP)
				    target_sources(${name} PRIVATE ${ARG_GREEN})
				  endif()
				endfunction()
				macro(add_each)
				  foreach(stem ${ARGN})
				    add_executable(${stem} ${stem}.cu)
				  endforeach()
				endmacro()`,
			"CMakeLists.txt": `
				list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
				include(Gpu)
				add_gpu(x ALL one.cu GREEN two.cu)
				if(USE_HIP)
				  add_each(three)
				else()
				  add_each(three four)
				endif()`,
		}, map[string]string{"cuda_only": "four.cu two.cu"}},
		{"a part that the ROCm branch turns off", files{
			"a.cu": "", "probed.cu": "", "part/b.cu": "", "part/CMakeLists.txt": "if(PART AND TESTS)\nadd_library(b b.cu)\nendif()",
			"CMakeLists.txt": `
				if(GPU AND PLATFORM STREQUAL "HIP")
				  option(PART "" off)
				  if(NOT TOOL_FOUND)
				    set(PROBED OFF)
				  endif()
				else()
				  option(PART "" on)
				endif()
				if(PROBED)
				  add_library(p probed.cu)
				endif()
				add_subdirectory(part)`,
		}, map[string]string{"cuda_only": "part/**"}},
		{"a folder of ROCm's on the search path", files{
			"a.hip": "#include <hipfft.h>", "Makefile": "FLAGS += -I$(ROCM)/include/hipfft -I$(ROCM)/include/hipother",
		}, map[string]string{"include_dirs": "/opt/rocm/include/hipfft"}},
		{"a version of HIP that the code has outgrown", files{
			"CMakeLists.txt": "find_package(hip 5.1)", "a.hip": "#include <hip/hip_fp8.h>\n", "b.hip": "#include <hip/hip_fp8.h>\n",
		}, map[string]string{"rocm": ""}},
		{"one use of a newer release is a break", files{"CMakeLists.txt": "find_package(hip 5.1)", "a.hip": "#include <hip/hip_fp8.h>\n"}, map[string]string{"rocm": ">=5.1"}},
		{"a function that calls itself", files{"a.cu": "", "CMakeLists.txt": "function(f)\nf(${ARGN} a.cu)\nf(b)\nf(c)\nendfunction()\nf()"}, map[string]string{"cuda_only": ""}},
		{"headers that no file includes", files{
			"CMakeLists.txt": hipCMake, "a.cpp": "", "include/api.h": "#include \"detail/k.h\"\n", "include/detail/k.h": hipHeader + kernel, "include/api_cuda.h": cudaHeader,
		}, map[string]string{"sources": "**/*.cpp include/api.h", "cuda_only": "include/api_cuda.h"}},
		{"aliases that the compiler is told to include", files{
			"Makefile": "all:\n\thipcc -include to_amd.h a.cu", "to_amd.h": aliases, "a.cu": cudaCall,
		}, map[string]string{"converter": "none", "forced_includes": "to_amd.h", "cuda_only": ""}},
		{"stand-ins for CUDA's headers", files{
			"Makefile": "all:\n\thipcc -Iamd a.cu", "amd/cuda_runtime.h": aliases, "a.cu": cudaHeader + cudaCall,
		}, map[string]string{"converter": "none", "include_dirs": "amd", "cuda_only": ""}},
	})
}
