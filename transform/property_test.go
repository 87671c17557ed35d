package transform_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

func pickOne(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// runOutsideTool returns what a command prints, and fails the test if the command fails.
func runOutsideTool(t *testing.T, dir, input, tool string, arguments ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command(testtool.Need(t, tool, tool), arguments...)
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%.2000s%.2000s", tool, arguments, err, output, complaints.String())
	}
	return string(output)
}

// The pieces of generated files. In renamedPieces, «a|b» is an a that must become b.
var (
	plainPieces = []string{
		"", "\f", "int a = 1'000;  \t", "// cudaFree caf\xe9", "/* cudaMalloc \x93\xfa\x96\x7b\n<<< */", "// runs on \\\ncudaFree(0);",
		`const char *s = "cudaFree(\"", c = '"';`, "auto r = R\"x(\ncudaFree )\" \n#include <cuda.h>\n)x\";", "int my_cudaFree, cudaFreedom, cuddle;",
		"#if 0\nit's prose\n#endif", "#include <vector>", "void g() { out << a << b; A<B<C<int>>> c; }", "-- a/x\n++ b/x\n@@ -1 +1 @@", "\\ No newline",
	}
	renamedPieces = []string{
		"«cudaStream_t|hipStream_t» /* cudaStream_t \xe9 */ s;", "void f() {\t«cudaFree|hipFree» (p) ;«cudaDeviceSynchronize|hipDeviceSynchronize»();}",
		"#define CHECK(e) \\\n  ((e) == «cudaSuccess|hipSuccess») // \xff", "#include <«curand.h|hiprand/hiprand.h»> // curand.h",
		"void l() { k«<< <|<<<»1, 2«>> >|>>>»(\"<< <\"); }", "#ifdef USE_ROCM\nint r;\n#else\ncudaEvent_t e;\n#endif",
	}
	rewrittenPieces = []string{
		"__device__ int w(int v) { return __shfl_down_sync(0xffffffff, v,\n 1) % warpSize; }", "#if __CUDA_ARCH__ >= 700\nint n;\n#endif",
		"void c() { cudaFuncSetCacheConfig(k<1, 2>, // why\n cudaFuncCachePreferL1); }", "#include <cuda_runtime.h>", "#pragma once",
		"void v() { cudaGraphicsVDPAURegisterVideoSurface(0); }", `#include "dir one/naïve.cuh"`, `#include "b.cu"`, "struct cudaDeviceProp p; int n = p.warpSize;",
	}
	renamedPart = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
)

// generateTree makes files from pieces. Each starts with opening, and is saved in one of the ways that editors have.
func generateTree(seed uint64, opening string, pieces ...[]string) files {
	r, all, tree := rand.New(rand.NewPCG(seed, 0)), slices.Concat(pieces...), files{}
	for _, name := range []string{"a.cu", "b.cu", "-dash.cu", "UPPER.CU", "dir one/naïve.cuh", "dir one/two words.cu", "é/q\"t.cu", "host.cpp"} {
		text := opening
		for range r.IntN(12) {
			text += pickOne(r, all...) + pickOne(r, "\n", "\n", "\n\n\n\n\n\n\n", "\n\n\n\n\n\n\n\n")
		}
		if r.IntN(3) == 0 {
			text = strings.TrimRight(text, "\n")
		}
		tree[name] = pickOne(r, "", "", "\xef\xbb\xbf") + strings.ReplaceAll(text, "\n", pickOne(r, "\n", "\r\n", "\r"))
	}
	return tree
}

func resolveRenames(tree files, side string) files {
	resolved := files{}
	for name, text := range tree {
		resolved[name] = renamedPart.ReplaceAllString(text, side)
	}
	return resolved
}

func generateCUDATree(seed uint64) files {
	return resolveRenames(generateTree(seed, "", plainPieces, renamedPieces, rewrittenPieces), "$1")
}

func forEachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Parallel()
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, seed) })
	}
}

func expectSameTree(t *testing.T, got, want files) {
	t.Helper()
	if got, want := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
		t.Fatalf("the files are %q, want %q", got, want)
	}
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s is\n%.1500q, want\n%.1500q", name, got[name], want[name])
		}
	}
}

func TestPropertySecondRunChangesNothing(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		options := transform.ConvertOptions{Options: transform.Options{Warp: []string{"", "32", "native"}[seed%3]}, RenameToHIP: seed%4 == 1, Minimal: seed%5 == 4}
		once, first := convertTree(t, generateCUDATree(seed), options)
		twice, second := convertTree(t, once, options)
		expectSameTree(t, twice, once)
		if first.Summary.Changed == 0 || second.Summary.Changed != 0 {
			t.Errorf("the runs report %d and %d changed files", first.Summary.Changed, second.Summary.Changed)
		}
	})
}

func TestPropertyBytesOutsideEditsAreKept(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		tree := generateTree(seed, "#include <«cuda_runtime.h|hip/hip_runtime.h»>\n", plainPieces, renamedPieces)
		got, _ := convertTree(t, resolveRenames(tree, "$1"), transform.ConvertOptions{})
		expectSameTree(t, got, resolveRenames(tree, "$2"))
	})
}

func TestPropertyTreeWithoutCUDAComesThroughIdentical(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		tree := generateTree(seed, "", plainPieces)
		tree["notes.txt"], tree["image.bin"] = "cudaFree(0);", "\x00\xff\r\n"
		got, result := convertTree(t, tree, transform.ConvertOptions{})
		expectSameTree(t, got, tree)
		if result.Summary.Changed != 0 || len(result.Findings) != 0 {
			t.Errorf("%d files changed, with the findings %+v", result.Summary.Changed, result.Findings)
		}
	})
}

func TestPropertyDiffGivesTheOutput(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		tree := generateCUDATree(seed)
		if seed%3 == 2 {
			tree["a.cu"] += "\nint n = warpSize;"
			tree[generatedHeader] = "// of an older hipshift\n"
		}
		want, result := convertTree(t, tree, transform.ConvertOptions{RenameToHIP: seed%2 == 1})
		patch := ""
		for _, change := range result.Changes {
			diff, err := change.Diff()
			must(t, err)
			patch += diff
		}
		for _, tool := range [][]string{{"git", "apply"}, {"patch", "-p1", "--batch", "--fuzz=0"}} {
			dir := tree.write(t, t.TempDir())
			runOutsideTool(t, dir, patch, tool[0], tool[1:]...)
			expectSameTree(t, readFiles(t, dir), want)
		}
	})
}

func TestPropertyResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// Many sources reach one header by chains of the same length, so a finding has many witnesses.
	tree := files{"shared.h": "#include <NvInfer.h>\n#define BAD cudaGraphicsVDPAURegisterVideoSurface\n"}
	for seed := range uint64(8) {
		for name, text := range generateCUDATree(seed) {
			tree[fmt.Sprint(seed, "/", name)] = text + "\n#include \"shared.h\"\nint b = BAD(0);\n"
		}
	}
	var first files
	for _, cores := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		got, converted := convertTree(t, tree, transform.ConvertOptions{})
		checked, err := transform.Check(checkIn(tree.write(t, t.TempDir())))
		must(t, err)
		report, err := json.Marshal([]*transform.Result{converted, checked})
		must(t, err)
		if got["report"] = string(report); first == nil {
			first = got
		}
		if expectSameTree(t, got, first); len(checked.Findings) == 0 {
			t.Fatal("there are no findings to compare")
		}
	}
}
