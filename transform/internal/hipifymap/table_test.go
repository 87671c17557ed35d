package hipifymap

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// edited applies a table's edits, and checks that each covers exactly one token.
func edited(t *testing.T, table *Table, text string) string {
	t.Helper()
	f, err := token.Scan(&source.File{Path: "/a.cu", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	edits := table.Edits(f)
	for _, edit := range edits {
		if f.Span(f.IndexAt(edit.Start)) != edit.Span {
			t.Errorf("%+v is not one token of %q", edit, text)
		}
	}
	result, err := source.Apply(text, source.Span{End: len(text)}, edits)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestBuiltInTables(t *testing.T) {
	for _, test := range []struct {
		converter rules.Converter
		in, want  string
	}{
		{rules.Torch, `cudaFree(my_cudaFree, "cudaFree"); // cudaFree`, `hipFree(my_cudaFree, "cudaFree"); // cudaFree`},
		{rules.Torch, "#if CUDA_VERSION > 1\n#define F cudaFree\n#endif", "#if TORCH_HIP_VERSION > 1\n#define F hipFree\n#endif"},
		{rules.Torch, "cub::BlockReduce cub::WarpScan cub :: Sum cub::Sums", "hipcub::BlockReduce cub::WarpScan cub :: Sum cub::Sums"},
		{rules.Torch, "CUarray a; c10::cuda::CUDAStream s;", "hipArray * a; c10::cuda::CUDAStream s;"},
		{rules.Torch, "cudnnTensorDescriptor_t *p, cudnnTensorDescriptor_t d", "miopenTensorDescriptor_t *p, cudnnTensorDescriptor_t d"},
		{rules.Torch, "#include <cuda.h>\n#include <my/cuda.h>", "#include <hip/hip_runtime.h>\n#include <my/cuda.h>"},
		{rules.Torch, "#include <nccl.h>\n#include \"nccl.h\"", "#include <rccl/rccl.h>\n#include \"nccl.h\""},
		{rules.Torch, "#include <ATen/cuda/CUDAContext.h>\r\n", "#include <ATen/hip/HIPContext.h>\r\n"},
		{rules.Torch, "#  include <ATen/cuda/CUDAContext.h>", "#  include <ATen/cuda/CUDAContext.h>"},
		{rules.Torch, "#include <thrust/system/cuda/vector.h>", "#include <thrust/system/hip/vector.h>"},
		{rules.TorchV1, "at::cuda::CUDAGuard g; c10::cuda::x", "at::hip::HIPGuardMasqueradingAsCUDA g; c10::hip::x"},
		{rules.TorchV1, "#define MAX_NUM_BLOCKS 200\n", "#define MAX_NUM_BLOCKS 64\n"},
		{rules.Perl, "using namespace cub; cub::WarpScan cub;", "using namespace hipcub; hipcub::WarpScan cub;"},
		{rules.Perl, "#include \"my-cuda.h\"\n#include <cuda.h>", "#include \"my-cuda.h\"\n#include <hip/hip_runtime.h>"},
		{rules.Perl, "#include <device_launch_parameters.h>\n", "#include \n"},
		{rules.Perl, "#include <ATen/cuda/Atomic.h>", "#include <ATen/cuda/Atomic.h>"},
	} {
		if got := edited(t, New(test.converter), test.in); got != test.want {
			t.Errorf("%s turns %q into %q, want %q", test.converter, test.in, got, test.want)
		}
	}
}

func tableWith(t *testing.T, name, content string) *Table {
	t.Helper()
	table := New(rules.Torch)
	if err := table.AddMap(name, []byte(content)); err != nil {
		t.Fatal(err)
	}
	return table
}

func TestCustomMapComesFirstAndMatchesSubstrings(t *testing.T) {
	table := tableWith(t, "map.json", `{"custom_map": {
		"Nv": "Amd", "NvLink": "Fabric", "release": "cudaFree", "cudaMalloc": "pool", "a::b": "c", "<old.h>": "<new.h>"}}`)
	const in = "#include <old.h>\nmyNvLinkNv(release, cudaMalloc, cudaMallocHost, a::b, cudaMemset);"
	const want = "#include <new.h>\nmyFabricAmd(hipFree, pool, poolHost, c, hipMemset);"
	if got := edited(t, table, in); got != want {
		t.Errorf("Edits give %q, want %q", got, want)
	}
	if got := table.Replace(in); got != want {
		t.Errorf("Replace gives %q, want %q", got, want)
	}
}

func TestPinnedMapReplacesTheBuiltInTable(t *testing.T) {
	const version1 = `""" It's ("not", "data") """
HEADER = "<private.h>" if is_private else "<public.h>"
MATH = collections.OrderedDict([("std::max", ("::max"))])
NAMES = collections.OrderedDict(
    [
        (
            "one",  # ("two", "x")
            ("wrong", CONV_TYPE, API_DRIVER),
        ),
        ("one", ("uno", CONV_TYPE)),
        ("two", ("old" if rocm_version < (5, 2, 0) else "dos", API_BLAS)),
        ('<a.h>', (HEADER, CONV_INCLUDE)),
    ]
)
MORE = collections.OrderedDict([("two", ("wrong", API_SPECIAL)), ("three", ("wrong", API_CAFFE2)),])
MORE["n::four"] = ("m::cuatro", API_C10)
CUDA_TO_HIP_MAPPINGS = [NAMES, MORE]
`
	const version2 = `NAMES = collections.OrderedDict([
    ("one", "uno"), ("two", "wrong"), ("<a.h>", "<public.h>"),
])
MORE = collections.OrderedDict([("two", "dos"), ("n::four", "m::cuatro")])
CUDA_TO_HIP_MAPPINGS = [
    NAMES,
    MORE,
]`
	const want = "#include <public.h>\nuno dos three m::cuatro std::max cudaFree"
	for _, content := range []string{version1, version2} {
		table := tableWith(t, "cuda_to_hip_mappings.py", content)
		if got := edited(t, table, "#include <a.h>\none two three n::four std::max cudaFree"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMapErrorsGiveTheLine(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"m.json", "{\"custom_map\": {\n\"a\": 1}}", "m.json:2: a JSON number"},
		{"m.json", "{\n\n\"custom_map\" {", "m.json:3: invalid character"},
		{"m.json", `{"map": {}}`, "m.json:1: expected"},
		{"m.json", "", "m.json:1: unexpected end"},
		{"m.py", "A = collections.OrderedDict([\n(\"a\", compute()),\n])", "m.py:2: expected a string"},
		{"m.py", "A = collections.OrderedDict([\n(\"a\", \"b\"),\n", "m.py:3: expected ("},
		{"m.py", "\nx = \"open\n", "m.py:2: this string is never closed"},
		{"m.py", "CUDA_TO_HIP_MAPPINGS = [\nA]", `m.py:2: "A" is not an OrderedDict`},
		{"m.py", "print(1)", "m.py:1: there is no list"},
		{"m.txt", "", "m.txt: a converter map is"},
	} {
		err := New(rules.Torch).AddMap(test.name, []byte(test.content))
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%q gives %v, want %s", test.content, err, test.want)
		}
	}
}
