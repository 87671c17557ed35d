package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const recordName = ".hipshift-converted.toml"

// writeFolder writes sources of which only the first has warp code, and returns their names. Each adds to the record.
func writeFolder(t *testing.T, dir string) (names []string) {
	t.Helper()
	for n := range 8 {
		text := "#include \"common.h\"\n#ifdef __CUDACC__\nvoid drop(void *p) { cudaFree(p); }\n#endif\n"
		if n == 0 {
			text += "__device__ int next(int v) { return __shfl_down_sync(0xffffffff, v, 1); }\n"
		}
		names = append(names, fmt.Sprint("k", n, ".cu"))
		writeTestFile(t, filepath.Join(dir, names[n]), text)
	}
	writeTestFile(t, filepath.Join(dir, "common.h"), "#include <cuda_runtime.h>\n")
	return append(names, "common.h")
}

func writeTestFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// runAtOnce starts one conversion for each line of arguments, and returns the output of those that fail.
func runAtOnce(dir string, lines ...string) (failures []string) {
	var runs sync.WaitGroup
	var mutex sync.Mutex
	for _, line := range lines {
		runs.Go(func() {
			command := exec.Command("hipshift", strings.Fields("convert "+line)...)
			command.Dir = dir
			if output, err := command.CombinedOutput(); err != nil {
				mutex.Lock()
				defer mutex.Unlock()
				failures = append(failures, string(output))
			}
		})
	}
	runs.Wait()
	return failures
}

func TestParallelRunsOnOneFolderEqualOneRun(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--in-place --force --rename hip", "--out hip --rename hip"} {
		whole, parts := t.TempDir(), t.TempDir()
		writeFolder(t, whole)
		var lines []string
		for _, name := range writeFolder(t, parts) {
			lines = append(lines, name+" "+flags)
		}
		if failures := append(runAtOnce(whole, ". "+flags), runAtOnce(parts, lines...)...); len(failures) > 0 {
			t.Fatalf("%s: %q", flags, failures)
		}
		if got, want := snapshot(t, parts), snapshot(t, whole); !maps.Equal(got, want) {
			t.Errorf("%s: the trees differ; the record is\n%s%s", flags, got[recordName], got["hip/"+recordName])
		}
	}
}

func TestParallelRunsCannotMixWidths(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--in-place --force", "--out hip"} {
		dir := t.TempDir()
		for _, name := range []string{"a.cu", "b.cu"} {
			writeTestFile(t, filepath.Join(dir, name), "__device__ int next(int v) { return __shfl_down_sync(0xffffffff, v, 1); }\n")
		}
		failures := runAtOnce(dir, "a.cu --warp 32 "+flags, "b.cu --warp native "+flags)
		if len(failures) != 1 || !strings.Contains(failures[0], "was converted for the warp width") {
			t.Errorf("%s: one run must be refused, but the failures are %q", flags, failures)
		}
	}
}
