//go:build linux

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These benchmarks time whole processes beside their peers; docs/performance.md has the method.

func setting(b *testing.B, name string) string {
	b.Helper()
	value := os.Getenv(name)
	if value == "" {
		b.Skipf("%s is not set", name)
	}
	return value
}

type usage struct {
	wall      time.Duration
	megabytes float64
}

// median runs a command several times, each in a fresh state that prepare makes.
func median(b *testing.B, runs int, prepare func() *exec.Cmd) usage {
	b.Helper()
	var all []usage
	for range runs {
		command := prepare()
		start := time.Now()
		if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() > 1 {
			b.Fatalf("%s: %v", command.Path, err)
		}
		all = append(all, usage{time.Since(start), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024})
	}
	slices.SortFunc(all, func(a, b usage) int { return int(a.wall - b.wall) })
	return all[runs/2]
}

func commandIn(dir string, words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	return command
}

func mustRun(b *testing.B, dir string, words ...string) {
	b.Helper()
	if output, err := commandIn(dir, words...).CombinedOutput(); err != nil {
		b.Fatalf("%v: %v\n%s", words[:2], err, output)
	}
}

// copySources copies the C, C++ and CUDA files of a tree, and returns their relative paths.
func copySources(b *testing.B, from, to string) (names []string) {
	b.Helper()
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && slices.Contains(strings.Fields(".cu .cuh .c .cc .cpp .h .hpp"), filepath.Ext(name)) {
			names = append(names, name)
		}
		return err
	})
	if err == nil {
		err = os.MkdirAll(to, 0o755)
	}
	if err != nil {
		b.Fatal(err)
	}
	mustRun(b, from, slices.Concat([]string{"cp", "--parents", "-t", to, "--"}, names)...)
	return names
}

func report(b *testing.B, ours usage, peers map[string]usage) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.wall.Seconds()*1000, "ms")
	b.ReportMetric(ours.megabytes, "MB")
	for name, peer := range peers {
		b.ReportMetric(peer.wall.Seconds()/ours.wall.Seconds(), "times-as-fast-as-"+name)
	}
}

func BenchmarkConvertTree(b *testing.B) {
	hipshift, perl, tree := setting(b, "HIPSHIFT"), setting(b, "HIPIFY_PERL"), b.TempDir()
	names := copySources(b, setting(b, "TREE"), tree)
	ours := median(b, 9, func() *exec.Cmd { return commandIn(tree, hipshift, "convert", ".", "--out", b.TempDir()) })
	report(b, ours, map[string]usage{
		"cp": median(b, 9, func() *exec.Cmd { return commandIn(tree, "cp", "-r", ".", b.TempDir()) }),
		"hipify-perl": median(b, 1, func() *exec.Cmd {
			return commandIn(tree, append([]string{"perl", perl, "-quiet-warnings", "-inplace"}, names...)...)
		}),
	})
}

func BenchmarkConvertOneFile(b *testing.B) {
	hipshift, perl := setting(b, "HIPSHIFT"), setting(b, "HIPIFY_PERL")
	const dir = "../../fixtures/convert/needless_copies/in"
	report(b, median(b, 51, func() *exec.Cmd { return commandIn(dir, hipshift, "convert", "a.cu") }), map[string]usage{
		"hipify-perl": median(b, 5, func() *exec.Cmd { return commandIn(dir, "perl", perl, "-quiet-warnings", "a.cu") }),
	})
}

func BenchmarkConvertTenCopies(b *testing.B) {
	hipshift, tree := setting(b, "HIPSHIFT"), b.TempDir()
	for n := range 10 {
		copySources(b, setting(b, "TREE"), filepath.Join(tree, strconv.Itoa(n)))
	}
	convert := func(dir string) usage {
		return median(b, 5, func() *exec.Cmd { return commandIn(dir, hipshift, "convert", ".", "--out", b.TempDir()) })
	}
	ten := convert(tree)
	report(b, ten, nil)
	b.ReportMetric(ten.wall.Seconds()/convert(filepath.Join(tree, "0")).wall.Seconds(), "times-one-copy")
}

// PROJECT has a hipshift.toml, and CHANGED is one of its files.
func BenchmarkCheck(b *testing.B) {
	hipshift, torch, changed := setting(b, "HIPSHIFT"), setting(b, "HIPIFY_TORCH"), setting(b, "CHANGED")
	fresh := func() string {
		dir := b.TempDir()
		mustRun(b, setting(b, "PROJECT"), "cp", "-r", ".", dir)
		return dir
	}
	peers := map[string]usage{"hipify_torch": median(b, 3, func() *exec.Cmd {
		dir := fresh()
		return commandIn(dir, "python3", torch, "--v2", "--project-directory", filepath.Join(dir, os.Getenv("HIPIFIED")))
	})}
	dir := fresh()
	mustRun(b, dir, "sh", "-c", `git init -q && git add . && git -c user.name=b -c user.email=b@example.com commit -qm . --allow-empty &&
		echo '#include <mma.h>' >>"$0" && git add .`, changed)
	for _, run := range [][]string{{"all"}, {"one file", changed}, {"one file since HEAD", changed, "--since", "HEAD"}} {
		b.Run(run[0], func(b *testing.B) {
			report(b, median(b, 9, func() *exec.Cmd { return commandIn(dir, append([]string{hipshift, "check"}, run[1:]...)...) }), peers)
		})
	}
}
