package rewrite

import (
	"slices"

	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// implied lists what a CUDA header brings along and its HIP twin does not.
var implied = []struct {
	header  string   // to include
	through []string // the CUDA headers that bring it; none for nvcc's implicit one
	names   []string // that show the need
}{
	{"hip/hip_fp16.h", []string{"cublas_v2.h", "cublasLt.h", "cusparse.h", "cuda_bf16.h", "cuda_fp8.h", "cub/cub.cuh"}, []string{"__half", "__half2", "half2", "__float2half", "__half2float"}},
	{"hip/hip_bf16.h", []string{"cublas_v2.h", "cublasLt.h", "cuda_fp8.h", "cub/cub.cuh"}, []string{"__nv_bfloat16", "nv_bfloat16", "__nv_bfloat162", "nv_bfloat162"}},
	{"hip/hip_complex.h", []string{"cublas_v2.h", "cusparse.h", "cufft.h"}, []string{"cuComplex", "cuFloatComplex", "cuDoubleComplex", "make_cuComplex", "make_cuDoubleComplex"}},
}

// impliedHeaders returns the headers that the file used to get in passing.
func (e *editor) impliedHeaders() (headers []string) {
	for _, entry := range implied {
		used := false
		for i := range e.Uses(entry.names...) {
			used = used || !e.view.kept[e.Node.BranchAt(e.File.File, i)] && e.MeansToolkit(i)
		}
		if !used || e.Minimal {
			continue
		}
		brought, included := false, false
		for id, reached := range e.Graph.Spread([]*build.File{e.Node}, build.Down) {
			for _, edge := range e.Graph.Files[id].Includes {
				if header, _ := e.Rules.Header(edge.Name); reached && edge.To == nil {
					brought = brought || slices.Contains(entry.through, edge.Name) && e.Graph.Files[id].Language != project.HIPSource
					included = included || edge.Name == entry.header || header.HIP == entry.header
				}
			}
		}
		if brought && !included {
			headers = append(headers, entry.header)
		}
	}
	return headers
}
