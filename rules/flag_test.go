package rules_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
)

func TestNVCCFlag(t *testing.T) {
	for option, want := range map[string]string{"-rdc=true": "-fgpu-rdc", "-rdc=false": "", "-arch=sm_80": "--offload-arch=gfx942", "-Xptxas=-v": ""} {
		if flag, ok := rules.NVCCFlag(option); !ok || flag.Clang != want {
			t.Errorf("%s gives %+v, want %q", option, flag, want)
		}
	}
	for _, option := range []string{"-O3", "-arch", "-arch=x86_64", "-Xcompiler", "-", ""} {
		if _, ok := rules.NVCCFlag(option); ok {
			t.Errorf("%q is not only nvcc's", option)
		}
	}
}

func TestFlagTableAgreesWithClang(t *testing.T) {
	clang, err := exec.LookPath("clang++-19")
	if err != nil {
		t.Skip("needs clang++-19")
	}
	var table struct{ Flags map[string]rules.Flag }
	text, err := os.ReadFile("data/flags.toml")
	if err != nil || toml.Unmarshal(text, &table) != nil || len(table.Flags) == 0 {
		t.Fatalf("cannot read the table: %v", err)
	}
	var options, counterparts []string
	for option, flag := range table.Flags {
		options, counterparts = append(options, option), append(counterparts, strings.Fields(flag.Clang)...)
	}
	complaints := func(options []string) string {
		arguments := append(strings.Fields("-### -x hip -nogpulib -nogpuinc -c -"), options...)
		output, _ := exec.Command(clang, arguments...).CombinedOutput() // the messages tell why it failed
		return strings.ReplaceAll(string(output), "unknown argument:", "unknown argument")
	}
	if output := complaints(counterparts); strings.Contains(output, "error:") {
		t.Errorf("clang rejects a counterpart: %s", output)
	}
	output := complaints(options)
	for option, flag := range table.Flags {
		if strings.Contains(output, "unknown argument '"+option+"'") == flag.Accepted {
			t.Errorf("%s: accepted is %t, and clang disagrees", option, flag.Accepted)
		}
	}
}
