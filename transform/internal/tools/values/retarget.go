package values

import (
	"regexp"
	"strings"
)

// rewrites turn LLVM's text for an AMD GPU into the same computation for this processor.
var rewrites = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?m)^(target |attributes |@llvm\.compiler\.used|!llvm\.module\.flags).*`), ""},
	{regexp.MustCompile(`,? addrspace\(\d\)| #\d+\b|\b(hidden|protected) `), " "},
	{regexp.MustCompile(`\baddrspacecast\b`), "bitcast"},
	{regexp.MustCompile(`(?m)^define +internal +(.*@case_)`), "define $1"},
	{regexp.MustCompile(`(?m)^.*@llvm\.lifetime.*`), ""},
	// The GPU's own instructions are modelled in on_cpu.cpp.
	{regexp.MustCompile(`(?m)^(declare .*@llvm\.amdgcn\..*) immarg`), "$1"},
	{regexp.MustCompile(`@llvm\.amdgcn\.`), "@model."},
	// Where LLVM leaves the result open, these give that of the GPU's instruction: conversions to 32 bits saturate, and -0 is less than 0.
	{regexp.MustCompile(`= (fpto[su]i) (half|bfloat|float|double) (\S+) to i32`), "= call i32 @llvm.$1.sat($2 $3)"},
	{regexp.MustCompile(`@llvm\.(min|max)num\.`), "@llvm.${1}imumnum."},
}

func retarget(code string) string {
	for _, rewrite := range rewrites {
		code = rewrite.pattern.ReplaceAllString(code, rewrite.with)
	}
	return strings.TrimSpace(code) + "\n"
}
