package transform_test

import (
	"bytes"
	"testing"

	"github.com/hipshift/hipshift/transform"
)

// FuzzConvertFile checks that any bytes convert without an error, such as that of
// overlapping edits, and that a second run changes nothing.
func FuzzConvertFile(f *testing.F) {
	for _, seed := range []string{
		"#include <cuda_runtime.h>\n#include \"cublas_v2.h\"\nvoid f(void **p) { cudaMalloc(p, 8); struct cudaDeviceProp d; int w = d.warpSize; }\n",
		"\xef\xbb\xbf// c\r\n#pragma once\r\n__global__ void k(const __grid_constant__ int a) {}\r\nvoid f() { k<< <1, 2>> >(1); }",
		"__device__ int f(int v) { int a[warpSize]; return __shfl_down_sync(0xffffffff, v, 1) + __ballot_sync(~0u, v) + __activemask(); }\r",
		"#ifndef G\n#define G\n#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700\nhalf h;\n#elif CUDART_VERSION > 11000\n#endif\n#ifdef __CUDACC__\n#endif\n#endif\n",
		"#ifdef USE_ROCM\nhipStream_t s;\n#else\ncudaStream_t s;\n#endif\n#define CALL(x) cuda##x\n// hipshift: off\ncudaFree(0);\n// hipshift: on\n",
		"void f() { cudaFuncSetAttribute(k<1, 2>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1); cudaMemcpyToSymbol(s, p, 4); cudaGraphInstantiate(&e, g, 0); }\n",
		"#include <cub/cub.cuh>\nusing R = cub::WarpReduce<int>;\n__device__ int l() { int r; asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(r)); return r + cub::LaneId(); }\n",
		"#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\nnamespace cg = cooperative_groups;\n__global__ void k() { auto t = cg::tiled_partition<32>(cg::this_thread_block()); cg::reduce(t, 1, cg::plus<int>()); }\n",
		"typedef struct CUstream_st *cudaStream_t;\nnamespace n { int cudaFree; }\nenum { cudaSuccess };\nauto p = thrust::cuda::par; struct float3 v;\nfloat2 operator+(float2 a, float2 b) { return a; }\n",
		"#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ < 9\ncudaStream_t s;\n#endif\n",
		"#ifdef __CUDA_ARCH__\nbool bad(cudaError_t e) { return e != cudaSuccess; }\nbool bad(CUresult e) { return e != CUDA_SUCCESS; }\n#endif\n",
		"#if __CUDA_ARCH__ >= 800\nasm(\"brev.b32 %0, %1;\" : \"=r\"(r) : \"r\"(v));\n#endif\n",
		"__global__ void k() { atomicCAS(p, __ldcs(q), 1); }",
		"void f(cudaError_t e) {\n#pragma unroll\n}\nvoid f(CUresult e) {\n#pragma unroll\n}\n",
		"case cudaErrorStartupFailure:",
		"#define A(n) using cuda##n = hip##n\nA(Stream_t);\n#define C(a, b) a##b\nn::T n::f(cudaStream_t s) { auto [cudaSuccess] = C(cuda, Free)(0); }\n",
		"#ifdef __NVCC__\n__device__ void f() { asm(\"trap;\"); __shared__ int r; while (!r); }\n#endif\n",
		"int n = max(a, b) * warpSize;",
	} {
		for _, native := range []bool{false, true} {
			f.Add([]byte(seed), native, false)
			f.Add([]byte(seed), native, true)
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, input []byte, native, header bool) {
		options, name := transform.ConvertOptions{Options: transform.Options{Dir: dir, Warp: "32"}}, "k.cu"
		if native {
			options.Warp = "native"
		}
		if header {
			name = "k.cuh"
		}
		once, _, err := transform.ConvertFile(options, name, append([]byte{}, input...))
		if err != nil {
			t.Fatal(err)
		}
		twice, _, err := transform.ConvertFile(options, name, once)
		if err != nil || !bytes.Equal(once, twice) {
			same := 0
			for same < min(len(once), len(twice)) && once[same] == twice[same] {
				same++
			}
			t.Fatalf("the second run of %q (error: %v) turns %.200q into %.200q", input, err, once[same:], twice[same:])
		}
	})
}
