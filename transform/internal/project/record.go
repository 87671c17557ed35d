package project

import (
	"path"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// RecordName is the file in which a conversion leaves what later runs must know of its result.
const RecordName = ".hipshift-converted.toml"

// Record says how the code below a folder was converted. The methods take a nil record for code that was not.
type Record struct {
	Dir  string
	ROCm rules.Range // zero if it is not known
	Warp Warp        // empty if no code depends on it
	// Files has the histories that are not empty, by the path that each file has once it is converted, relative to Dir.
	Files map[string]History
}

// History is what conversion erased from a file's text, and later runs need to judge that file as the first did.
type History struct {
	// Renamed is set for a .hip file that was a .cu file, and so was not written for ROCm alone.
	Renamed bool
	// OwnGroups is set if it included a header of cooperative groups that the generated header stands in for.
	OwnGroups bool
	// NoAliases has the declarations of toolkit names that have words of HIP's only since they were converted.
	NoAliases []string
	// Conditions has what each converted condition was. Where the file has the same one several times
	// with different pasts, they are listed in order, with "" for one that its author wrote so.
	Conditions map[string][]string
}

// IsEmpty reports whether there is nothing to record.
func (h History) IsEmpty() bool {
	return !h.Renamed && !h.OwnGroups && len(h.NoAliases)+len(h.Conditions) == 0
}

// HistoryOf returns that of a file. A .cu file that a stopped run has yet to rename has the history of its new name.
func (r *Record) HistoryOf(file string) History {
	if r == nil || len(r.Files) == 0 {
		return History{}
	}
	name := Relative(r.Dir, file)
	if LanguageOf(name) == CUDASource {
		if history := r.Files[HIPName(name)]; history.Renamed {
			history.Renamed = false
			return history
		}
	}
	return r.Files[name]
}

// HIPName returns the path of a .cu file with the extension .hip.
func HIPName(file string) string { return strings.TrimSuffix(file, path.Ext(file)) + ".hip" }

// StandingHistories returns those of the files that still exist, under their new name or their old.
func (r *Record) StandingHistories() map[string]History {
	standing := map[string]History{}
	for name, history := range r.Files {
		file := path.Join(r.Dir, name)
		if Exists(file) || history.Renamed && Exists(strings.TrimSuffix(file, ".hip")+".cu") {
			standing[name] = history
		}
	}
	return standing
}
