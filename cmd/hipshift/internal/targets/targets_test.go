package targets_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/targets"
	"github.com/hipshift/hipshift/rules"
)

func run(t *testing.T, arguments string) (string, error) {
	t.Chdir(t.TempDir()) // away from any configuration
	var out strings.Builder
	command := targets.Command()
	command.SetArgs(append([]string{}, strings.Fields(arguments)...))
	command.SetOut(&out)
	command.SetErr(io.Discard)
	err := command.Execute()
	return out.String(), err
}

func TestLists(t *testing.T) {
	for arguments, want := range map[string]string{
		"--rocm 6.2 --family cdna --format pytorch":             "gfx908;gfx90a;gfx940;gfx941;gfx942",
		"--rocm >=6.2 --family CDNA --format pytorch":           "gfx908;gfx90a;gfx942",
		"--rocm 6.5 --family cdna3,cdna-4 --format python":      `["gfx942", "gfx950"]`,
		"--rocm 7.0 --family gfx120X --format offload-arch":     "--offload-arch=gfx1200 --offload-arch=gfx1201",
		"--rocm 6.0 --supported --format cmake":                 `set(GPU_TARGETS "gfx908;gfx90a;gfx942;gfx1030;gfx1100" CACHE STRING "AMD GPU targets")`,
		"--rocm 5.7 --supported --family gfx90 --format python": `["gfx906", "gfx908", "gfx90a"]`,
		"--all --family gfx94 --format pytorch":                 "gfx940;gfx941;gfx942",
	} {
		if got, err := run(t, arguments); err != nil || got != want+"\n" {
			t.Errorf("%s gives %q and %v, want %q", arguments, got, err, want)
		}
	}
}

func TestTable(t *testing.T) {
	const want = "TARGET   FAMILY  LANES  FEATURES  COMPILES  SUPPORTED  PRODUCTS\n" +
		"gfx1103  RDNA 3  32     -         >=5.3     -          Radeon 780M\n"
	if got, err := run(t, "--family gfx1103"); err != nil || got != want {
		t.Errorf("got\n%s%v", got, err)
	}
}

func TestJSON(t *testing.T) {
	out, err := run(t, "--rocm 6.0 --family gfx940 --format json")
	var got struct {
		Targets []struct{ Name, Since, Removed string }
	}
	if err != nil || json.Unmarshal([]byte(out), &got) != nil || len(got.Targets) != 1 || got.Targets[0].Removed != "7.0" {
		t.Errorf("got %s%v", out, err)
	}
}

func TestBadUsage(t *testing.T) {
	for arguments, want := range map[string]string{
		"--family cnda":   "did you mean",
		"--family hopper": "there are gcn1,",
		"--format yaml":   "table, cmake",
		"--rocm six":      "--rocm",
		"--rocm 99":       "no known ROCm release",
		"--rocm 5.0 --family rdna4 --format cmake": "no target fits",
	} {
		if _, err := run(t, arguments); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", arguments, err, want)
		}
	}
}

func TestExplain(t *testing.T) {
	for what, want := range map[string]string{
		"gfx942": "MI300X", "MI300X": "--offload-arch=gfx942", "GFX90A:xnack-": "sramecc, xnack",
		"gfx940": "removed in 7.0", "gfx12-generic": "gfx1200, gfx1201", "gfx1310": "no known ROCm release",
	} {
		if page, ok := targets.Explain(rules.New(), what); !ok || !strings.Contains(page, want) {
			t.Errorf("%s gives %q, want %q", what, page, want)
		}
	}
	for _, what := range []string{"gfx94", "cudaMalloc", ""} {
		if page, ok := targets.Explain(rules.New(), what); ok {
			t.Errorf("%q gives %q", what, page)
		}
	}
}
