package values

import (
	"regexp"
	"strconv"
	"strings"
)

// Assembly is what a case's machine code shows, and running it on a processor would not.
type Assembly struct {
	Instructions int  // the vector ones
	Fuses        bool // a multiplication with an addition
	Approximate  bool // it estimates a root or a quotient, and does not correct that
	Flushes      bool // denormals, by its mode or by an instruction that always does
}

var (
	assemblyOfCase = regexp.MustCompile(`(?ms)^case_(\d+):(.*?)^\.Lfunc_end`)
	fusion         = regexp.MustCompile(`\tv_(pk_)?(fma|mad|mac)\w*_(f16|f32|f64|bf16)`)
	flushing       = regexp.MustCompile(`\t(v_(mad|mac)\w*_f32|s_denorm_mode|s_setreg)`)
	flushingMode   = regexp.MustCompile(`denormal\S*preserve-?sign`)
	estimate       = regexp.MustCompile(`\tv_(sqrt|rsq|rcp)_f(32|64)`)
)

func readAssembly(w workshop, clang, code string) (map[int]Assembly, error) {
	if _, err := w.run(clang, "-w", "-O2", "--target=amdgcn-amd-amdhsa", "-mcpu="+sweptTarget, "-nogpulib", "-Xclang", "-disable-llvm-passes", "-S", "gpu.ll", "-o", "gpu.s"); err != nil {
		return nil, err
	}
	text, err := w.read("gpu.s")
	return parseAssembly(text, code), err
}

// parseAssembly also takes the LLVM text that the assembly was made of, which has the mode for denormals.
func parseAssembly(text, code string) map[int]Assembly {
	allFlush := flushingMode.MatchString(code)
	functions := map[int]Assembly{}
	for _, function := range assemblyOfCase.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(function[1]) // only digits
		fuses := fusion.MatchString(function[2])
		functions[n] = Assembly{
			Instructions: strings.Count(function[2], "\tv_"), Fuses: fuses,
			Approximate: !fuses && estimate.MatchString(function[2]), Flushes: allFlush || flushing.MatchString(function[2]),
		}
	}
	return functions
}
