package testtool

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// Compiler is a GPU compiler that `.ci/run` installs. `.ci/env` sets the variables that lead to it.
type Compiler struct {
	Name    string   // as fixtures name it, such as "ROCm 7.2"
	Release string   // of ROCm; empty for nvcc
	Command []string // takes flags and sources
	Perl    []string // the hipify-perl that comes with it, if any
}

// ROCm72 is hipcc. It sees only /tmp and the top-level folder of the folder that it runs in.
func ROCm72(t *testing.T) Compiler {
	t.Helper()
	inside := Need(t, os.Getenv("ROCM7"), "$ROCM7")
	return Compiler{"ROCm 7.2", "7.2", []string{inside, "hipcc"}, []string{inside, "hipify-perl"}}
}

// ROCm64 is a front end only: it makes no code.
func ROCm64(t *testing.T) Compiler {
	t.Helper()
	command := Need(t, os.Getenv("HIP_SYNTAX"), "$HIP_SYNTAX")
	return Compiler{"ROCm 6.4", "6.4", []string{command}, []string{"perl", os.Getenv("HIP_SDK") + "/usr/bin/hipify-perl"}}
}

// ROCm52 is Debian 12's hipcc, which has none of the libraries and defaults to C++11.
func ROCm52(t *testing.T) Compiler {
	t.Helper()
	// Left to itself, hipcc prefers any nvcc on the path.
	return Compiler{"ROCm 5.2", "5.2", []string{"env", "HIP_PLATFORM=amd", Need(t, "hipcc", "hipcc")}, nil}
}

// NVCC is CUDA 12.9's compiler, with the headers of its libraries.
func NVCC(t *testing.T) Compiler {
	t.Helper()
	return Compiler{Name: "nvcc", Command: []string{Need(t, os.Getenv("NVCC12"), "$NVCC12")}}
}

// Run compiles in dir, and returns the compiler's messages and whether it succeeded.
func (c Compiler) Run(t *testing.T, dir string, args ...string) (output string, ok bool) {
	t.Helper()
	return Run(t, dir, slices.Concat(c.Command, args)...)
}

// Run runs a command in dir, and returns all that it printed and whether it succeeded.
func Run(t *testing.T, dir string, command ...string) (output string, ok bool) {
	t.Helper()
	run := exec.CommandContext(t.Context(), command[0], command[1:]...)
	run.Dir = dir
	run.Env = append(run.Environ(), "LC_ALL=C")
	text, err := run.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatalf("%v: %v", command, err)
	}
	return string(text), err == nil
}
