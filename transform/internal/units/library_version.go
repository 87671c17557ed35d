package units

import (
	"strconv"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
)

// libraryMacro is a macro that a header of ROCm's defines in some releases.
type libraryMacro struct {
	name string
	definition
}

// defineLibraryVersion gives the version macros of RCCL their values where its header is included.
// Projects keep what only a newer NCCL has under a test of those, and no build then reads it.
func (w *walker) defineLibraryVersion(header string, active matrix.Activity) {
	if header != "nccl.h" && header != "rccl/rccl.h" && header != "rccl.h" {
		return
	}
	for _, macro := range w.ncclMacros() {
		macro.in = macro.in.And(w.Counts(active))
		w.macros.put(macro.name, macro.definition)
	}
}

// listNCCLMacros has none for a release whose RCCL is not known.
func (m *Model) listNCCLMacros() (macros []libraryMacro) {
	releases := map[rules.Version]matrix.Set{}
	for i, config := range m.Matrix.Configs {
		if version := config.Release.NCCL; version != 0 {
			in := releases[version]
			in.Add(i)
			releases[version] = in
		}
	}
	encode := &preproc.Macro{Text: "(X, Y, Z) ((X) * 10000 + (Y) * 100 + (Z))"}
	for version, in := range releases {
		major, minor, patch := version.Parts()
		macros = append(macros, libraryMacro{"NCCL_VERSION", definition{in, preproc.True, encode}})
		for name, value := range map[string]int{"NCCL_MAJOR": major, "NCCL_MINOR": minor, "NCCL_PATCH": patch, "NCCL_VERSION_CODE": int(version)} {
			macros = append(macros, libraryMacro{name, define(strconv.Itoa(value), in)})
		}
	}
	return macros
}
