package rewrite

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/lint"
)

// convertBLAS deals with the older forms that cuBLAS still takes and hipBLAS does not.
func (e *editor) convertBLAS() {
	// Before CUDA 11 the compute type, the last argument but one, was a data type.
	for i := range e.Uses("cublasGemmEx", "cublasGemmBatchedEx", "cublasGemmStridedBatchedEx") {
		call, _ := e.Call(i)
		if len(call.Arguments) < 2 || !e.mine(i) {
			continue
		}
		if compute := call.Arguments[len(call.Arguments)-2]; compute.Len() == 1 && e.Is(compute.First, "CUDA_R_16F", "CUDA_R_32F", "CUDA_R_64F", "CUDA_R_32I", "CUDA_C_32F", "CUDA_C_64F") {
			precision := e.Text(compute.First)
			e.replace(compute, "HIPBLAS_COMPUTE_"+precision[strings.LastIndexByte(precision, '_')+1:])
			e.count("blas", 0)
		}
	}
	for _, edge := range e.Node.Includes {
		if edge.Name == "cublas.h" && edge.To == nil && !e.includes("cublas_v2.h") {
			e.Report(lint.CallSignature, lint.At(e.IncludeToken(edge)), "this is cuBLAS's first API, and hipBLAS has only the one with handles",
				"move the calls to cublas_v2.h first").Library = "blas"
		}
	}
}
