package tables

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/tools/header"
)

// cudaLibraries says which library the headers belong to whose names are listed. The first match counts.
var cudaLibraries = []struct {
	file    *regexp.Regexp
	library rules.Library
}{
	{regexp.MustCompile(`^cuda(GL|EGL|VDPAU|Profiler)?\.h$`), "driver"},
	{regexp.MustCompile(`^(cuda_runtime(_api)?|cuda_\w+_(interop|api)|(driver|library|texture|surface|device)_types|channel_descriptor|driver_functions)\.h$`), "runtime"},
	{regexp.MustCompile(`^(cuda_(fp\d+|bf16)|math_constants)\.h$`), "device"},
	{regexp.MustCompile(`^cuComplex\.h$`), "complex"},
	{regexp.MustCompile(`^cublasLt\.h$`), "blaslt"},
	{regexp.MustCompile(`^cublas(_api|_v2|Xt)\.h$`), "blas"},
	{regexp.MustCompile(`^cufft(Xt)?\.h$`), "fft"},
	{regexp.MustCompile(`^curand(_kernel|_uniform|_normal|_lognormal|_discrete)?\.h$`), "rand"},
	{regexp.MustCompile(`^cusolver\w*\.h$`), "solver"},
	{regexp.MustCompile(`^cusparse\.h$`), "sparse"},
	{regexp.MustCompile(`^nvrtc\.h$`), "rtc"},
	{regexp.MustCompile(`^nccl\.h$`), "nccl"},
}

// toolkitName matches the names that only the toolkit uses, unlike its include guards and helpers.
var toolkitName = regexp.MustCompile(`^(cu(da|blas|fft|rand|solver|sparse|uint)?[A-Z0-9]|CU(DA|DART|BLAS|BLASLT|FFT|RAND|SOLVER|SPARSE)?_[A-Z]|CU[a-z]|nvrtc[A-Z]|NVRTC_|nccl[A-Z]|NCCL_)`)

var cubInternals = regexp.MustCompile(`(^|/)(agent|detail|dispatch|specializations|host)/`)

type cudaDeclaration struct {
	header.Declaration
	library rules.Library
}

// cudaHeaders is what CUDA's headers declare.
type cudaHeaders struct {
	names map[string]cudaDeclaration
	cub   map[string]bool // without the namespace, as in DeviceScan and DeviceScan::InclusiveSum
}

func readCUDA(folders []string) (*cudaHeaders, error) {
	c := &cudaHeaders{map[string]cudaDeclaration{}, map[string]bool{}}
	for _, folder := range folders {
		before := len(c.names)
		if err := readHeaders(folder, c.add); err != nil {
			return nil, err
		}
		if len(c.names) == before {
			return nil, fmt.Errorf("%s has no header of CUDA's that adds a name", folder)
		}
	}
	return c, nil
}

func (c *cudaHeaders) add(file string, contents header.Contents) {
	if strings.HasPrefix(file, "cub/") && !cubInternals.MatchString(file) {
		for _, d := range contents.Declarations {
			c.cub[qualified(d)] = c.cub[qualified(d)] || isCUBInterface(d)
		}
		maps.DeleteFunc(c.cub, func(_ string, isInterface bool) bool { return !isInterface })
	}
	for _, candidate := range cudaLibraries {
		if path.Dir(file) != "." || !candidate.file.MatchString(file) {
			continue
		}
		for _, d := range contents.Declarations {
			if d.Scope == "" && d.Form != header.Variable && !isEmptyMacro(d) && toolkitName.MatchString(d.Name) && c.names[d.Name].Form != header.Tag {
				c.names[d.Name] = cudaDeclaration{d, candidate.library}
			}
		}
		return
	}
}

// isEmptyMacro finds include guards, and the hooks for a compiler's attributes.
func isEmptyMacro(d header.Declaration) bool {
	return d.Form == header.Macro && (len(d.Body) == 0 || slices.ContainsFunc(d.Body, func(word string) bool {
		return word == "__attribute__" || word == "__declspec" || word == "__stdcall" || word == "deprecated"
	}) || strings.Contains(d.Name, "DEPRECATED"))
}

// isCUBInterface reports whether users write a name: one of the namespace, or an algorithm of a class such as DeviceScan.
func isCUBInterface(d header.Declaration) bool {
	if d.Form == header.Macro || strings.HasPrefix(d.Name, "_") || strings.HasPrefix(d.Name, "CUB_") || strings.HasPrefix(d.Name, "CCCL_") {
		return false
	}
	isAlgorithm := d.Form == header.Function && strings.HasPrefix(d.Scope, "Device") && !strings.Contains(d.Scope, "::") &&
		len(d.Parameters) > 1 && 'A' <= d.Name[0] && d.Name[0] <= 'Z' && !strings.Contains(d.Name, "NoNVTX")
	return d.Scope == "" || isAlgorithm
}

func sortedKeys[T any](table map[string]T) []string { return slices.Sorted(maps.Keys(table)) }
