package compat_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/compat"
)

// convert turns a CUDA fixture into HIP that includes the header from its own folder.
func convert(t *testing.T, cuda string, w compat.Width) string {
	t.Helper()
	include := func(header string) string {
		return "#include <hip/hip_runtime.h>\n#include <hip/" + header + ">\n#include \"" + compat.FileName + "\""
	}
	renamed := map[string]string{
		"#include <cuda_runtime.h>":       include("hip_runtime.h"),
		"#include <cuda_fp16.h>":          include("hip_fp16.h"),
		"#include <cuda_bf16.h>":          include("hip_bf16.h"),
		"#include <cooperative_groups.h>": include("hip_cooperative_groups.h"),
		"cooperative_groups":              "hipshift::cooperative_groups",
	}
	if w == compat.Warp32 {
		renamed["warpSize"] = "hipshift::warp_size"
	}
	return regexp.MustCompile(`#include <.*>|\w+`).ReplaceAllStringFunc(cuda, func(word string) string {
		if helper, ok := compat.Replacement(word); ok {
			return helper.Name
		}
		if strings.HasPrefix(word, "#include <cooperative_groups/") {
			return ""
		}
		if hip, ok := renamed[word]; ok {
			return hip
		}
		return strings.Replace(word, "__nv_bfloat", "__hip_bfloat", 1)
	})
}
