package transform_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// compileInput compiles a source as CUDA. Relocatable code allows launches from a kernel and functions of other files.
func compileInput(t *testing.T, nvcc testtool.Compiler, p fixtureProject, source string, notes compilerNotes) verdict {
	t.Helper()
	own := strings.Fields(notes[compilerNote{source, "nvcc flags"}])
	flags := slices.Concat(p.includeFlags(), []string{"-std=c++17", "-w", "-arch=sm_80", "-rdc=true"}, own)
	output, ok := nvcc.Run(t, p.tree.write(t, t.TempDir()), append(flags, "-c", source, "-o", "out.o")...)
	if ok {
		return verdict{kind: verdictHeld}
	}
	// A header that the rules do not know is more likely a slip of the pen.
	header := onlyMissingHeader(output)
	if _, known := p.rules.Header(header); known {
		return verdictSkipped.because("<%s> is not among the headers that .ci/nvcc12 installs", header)
	}
	return verdictFailed.because("nvcc rejects it; mend it, or say why in %s:\n%s", compilerNotesFile, output)
}

func TestCompilersAcceptInputsAsCUDA(t *testing.T) {
	nvcc, tally := testtool.NVCC(t), newVerdictTally(t, "compiled")
	eachConvertFixture(t, func(t *testing.T, dir string, in files) {
		p, notes := loadFixtureProject(t, in), readCompilerNotes(t, dir)
		for _, source := range p.named(".cu") {
			tally.report(t, source, notes.onSource(source, nvcc.Name, compileInput(t, nvcc, p, source, notes)))
		}
	})
}

func TestCompilersControlForInputs(t *testing.T) {
	nvcc := testtool.NVCC(t)
	const libraries = "#include <cublas_v2.h>\n#include <cufft.h>\n#include <curand.h>\n#include <cusolverDn.h>\n#include <cusparse.h>\n" +
		"#include <cudnn.h>\n#include <nvrtc.h>\n#include <nvml.h>\n#include <nvtx3/nvToolsExt.h>\n#include <cuda_profiler_api.h>\n"
	for name, test := range map[string]struct {
		source, notes string
		want          verdictKind
	}{
		"the libraries are there": {libraries, "", verdictHeld},
		"not CUDA":                {"hipError_t e;\n", "", verdictFailed},
		"misspelt header":         {"#include <cuda_runtme.h>\n", "", verdictFailed},
		"needless note":           {"int n;\n", "a.cu: nvcc rejects: it does not", verdictFailed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, notes := loadFixtureProject(t, files{"a.cu": test.source}), parseCompilerNotes(t, test.notes)
			expectVerdict(t, notes.onSource("a.cu", nvcc.Name, compileInput(t, nvcc, p, "a.cu", notes)), test.want)
		})
	}
}
