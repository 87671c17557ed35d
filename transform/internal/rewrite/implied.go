package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// implied lists what a CUDA header brings along and its HIP twin does not.
var implied = []struct {
	header  string   // to include
	direct  string   // the CUDA header that becomes it
	through []string // the CUDA headers that bring it; none for nvcc's implicit one
	names   []string // that show the need
}{
	{"math.h", "math.h", nil, []string{"isfinite", "isinf", "isnan", "signbit"}},
	{"hip/hip_fp16.h", "cuda_fp16.h", []string{"cublas_v2.h", "cublasLt.h", "cusparse.h", "cuda_bf16.h", "cuda_fp8.h", "cub/cub.cuh"},
		[]string{"__half", "__half2", "half", "half2", "__float2half", "__half2float"}},
	{"hip/hip_bf16.h", "cuda_bf16.h", []string{"cublas_v2.h", "cublasLt.h", "cuda_fp8.h", "cub/cub.cuh"},
		[]string{"__nv_bfloat16", "nv_bfloat16", "__nv_bfloat162", "nv_bfloat162"}},
	{"hip/hip_complex.h", "cuComplex.h", []string{"cublas_v2.h", "cusparse.h", "cufft.h"},
		[]string{"cuComplex", "cuFloatComplex", "cuDoubleComplex", "make_cuComplex", "make_cuDoubleComplex"}},
}

// impliedHeaders returns the headers that the file used to get in passing.
func (e *editor) impliedHeaders() (headers []string) {
	for _, entry := range implied {
		used := false
		for i := range e.Uses(entry.names...) {
			used = used || !e.view.kept[e.Node.BranchAt(e.File.File, i)] && !e.Node.Suppressions.IsOff(e.Span(i).Start) && e.MeansToolkit(i) &&
				(entry.through != nil || e.underNVCC[e.Node.ID] && e.SpaceOf(i) != syntax.Device)
		}
		if used && !e.Minimal && e.Node.Language != project.Other && !e.includes(entry.header, entry.direct) && (entry.through == nil || e.includes(entry.through...)) {
			headers = append(headers, entry.header)
		}
	}
	return append(headers, e.thrustHeaders()...)
}

// thrustAlgorithms are those that NVIDIA's Thrust declares in passing through other headers, each with its own.
var thrustAlgorithms = [][2]string{
	{"sequence", "sequence"}, {"tabulate", "tabulate"}, {"sort", "sort"}, {"sort_by_key", "sort"}, {"inclusive_scan", "scan"}, {"exclusive_scan", "scan"},
	{"gather", "gather"}, {"scatter", "scatter"}, {"unique", "unique"}, {"reverse", "reverse"}, {"count_if", "count"}, {"remove_if", "remove"},
	{"inner_product", "inner_product"}, {"transform_reduce", "transform_reduce"}, {"adjacent_difference", "adjacent_difference"},
	{"max_element", "extrema"}, {"min_element", "extrema"}, {"lower_bound", "binary_search"}, {"upper_bound", "binary_search"},
}

func (e *editor) thrustHeaders() (headers []string) {
	if e.Minimal || !e.Has("thrust") || e.Node.Language != project.CUDASource {
		return nil
	}
	for _, algorithm := range thrustAlgorithms {
		header := "thrust/" + algorithm[1] + ".h"
		for i := range e.Uses(algorithm[0]) {
			if e.Qualifier(i) == "thrust" && e.free(i) && !slices.Contains(headers, header) && !e.includes(header) {
				headers = append(headers, header)
			}
		}
	}
	return headers
}

// includes reports whether the file, or a project file that it includes, includes one of some outside headers.
func (e *editor) includes(headers ...string) bool {
	key := strings.Join(headers, " ")
	including, ok := e.including.Load(key)
	if !ok {
		including, _ = e.including.LoadOrStore(key, e.Graph.Spread(e.Graph.Where(func(file *units.File) bool {
			return slices.ContainsFunc(file.Includes, func(edge units.Edge) bool {
				return edge.To == nil && (slices.Contains(headers, edge.Name) || headers[0] == compat.FileName && compat.IsHeader(edge.Name))
			})
		}), units.Up))
	}
	return including.([]bool)[e.Node.ID]
}
