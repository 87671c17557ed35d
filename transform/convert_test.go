package transform_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

func TestRenameMendsIncludes(t *testing.T) {
	got, _ := convertTree(t, files{"a.cu": "#include \"k/b.cu\"\n", "k/b.cu": "int n;\n", "c.hip": "#include <k/b.cu>\n"}, transform.ConvertOptions{RenameToHIP: true})
	if want := (files{"a.hip": "#include \"k/b.hip\"\n", "k/b.hip": "int n;\n", "c.hip": "#include <k/b.hip>\n"}); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRenameRefusesToMergeFiles(t *testing.T) {
	dir := files{"a.cu": "", "a.hip": ""}.write(t, t.TempDir())
	if _, err := transform.Convert(transform.ConvertOptions{Options: transform.Options{Dir: dir}, RenameToHIP: true}); err == nil {
		t.Error("a.cu and a.hip became one file")
	}
}

func TestGeneratedHeaderIsWrittenOnlyWhenNeeded(t *testing.T) {
	const warpCode = "__device__ int f(int v) { return __shfl_sync(~0u, v, 0); }\n"
	for _, test := range []struct {
		source  string
		minimal bool
		want    bool
	}{{"__global__ void k() {}\n", false, false}, {warpCode, true, false}, {warpCode, false, true}} {
		got, _ := convertTree(t, files{"src/a.cu": test.source}, transform.ConvertOptions{Minimal: test.minimal})
		if _, written := got[generatedHeader]; written != test.want || strings.Contains(got["src/a.cu"], `"../`+generatedHeader) != test.want {
			t.Errorf("%+v gives\n%s", test, got["src/a.cu"])
		}
	}
}

func TestWarpWidthIsChosenForTheWholeProject(t *testing.T) {
	tree := files{
		"src/a.cu":        "__device__ int f() { return warpSize; }\n",
		"include/width.h": "#ifdef USE_ROCM\n#define WARP_SIZE 64\n#else\n#define WARP_SIZE 32\n#endif\n",
	}
	for asked, want := range map[string]string{"": "native", "32": "32"} {
		_, result := convertTree(t, tree, transform.ConvertOptions{Options: transform.Options{Paths: []string{"src"}, Warp: asked}})
		if result.Summary.Warp != want {
			t.Errorf("asked for %q, got %q", asked, result.Summary.Warp)
		}
	}
}

func TestRangeDecidesWhatIsTooNew(t *testing.T) {
	tree := files{"a.cu": "#include <cuda_fp4.h>\nvoid f() { cudaLaunchKernelExC(0, 0, 0); }\n"}
	for rocm, want := range map[string]int{"": 2, ">=7.0": 0} {
		if _, result := convertTree(t, tree, transform.ConvertOptions{Options: transform.Options{ROCm: rocm}}); result.Summary.Errors != want {
			t.Errorf("rocm %q gives %v", rocm, result.Findings)
		}
	}
}

func TestOlderPyTorchGetsItsOwnNames(t *testing.T) {
	const source = "#include <c10/cuda/CUDAGuard.h>\nat::cuda::CUDAGuard guard;\n"
	for converter, want := range map[string]string{
		"torch":    "#include <c10/hip/HIPGuard.h>\nat::cuda::CUDAGuard guard;\n",
		"torch-v1": "#include <ATen/hip/impl/HIPGuardImplMasqueradingAsCUDA.h>\nat::hip::HIPGuardMasqueradingAsCUDA guard;\n",
	} {
		if got, _ := convertTree(t, files{"a.cpp": source, "hipshift.toml": "converter = '" + converter + "'"}, transform.ConvertOptions{}); got["a.cpp"] != want {
			t.Errorf("%s gives\n%s", converter, got["a.cpp"])
		}
	}
}

func TestContentRefusesAnInputThatChanged(t *testing.T) {
	dir := files{"a.cu": "cudaError_t e;\n"}.write(t, t.TempDir())
	result, err := transform.Convert(transform.ConvertOptions{Options: transform.Options{Dir: dir}})
	must(t, err)
	files{"a.cu": "// edited\ncudaError_t e;\n"}.write(t, dir)
	if content, err := result.Changes[0].Content(); err == nil {
		t.Errorf("stale edits gave\n%s", content)
	}
}

func TestHeaderOutsideThePathsIsNamed(t *testing.T) {
	tree := files{"src/a.cu": "#include \"../inc/u.h\"\n#include \"../inc/plain.h\"\n", "inc/u.h": "cudaError_t e;\n", "inc/plain.h": "int n;\n"}
	_, result := convertTree(t, tree, transform.ConvertOptions{Options: transform.Options{Paths: []string{"src"}}})
	if len(result.Findings) != 1 || result.Findings[0].Path != "inc/u.h" {
		t.Errorf("findings: %v", result.Findings)
	}
}
