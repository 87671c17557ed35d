package propose

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/confirm"
	"github.com/hipshift/hipshift/transform/internal/coverage"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// whyCUDAOnly returns what the build files and a source's own text show against it, or "".
func (c *candidate) whyCUDAOnly(file string) string {
	// If a source that is surely compiled cannot build, that is a break to report.
	if why := c.whyUnlistedForROCm(file); why != "" || c.isSurelyCompiled(file) {
		return why
	}
	if need := c.needOf(file); need != "" {
		return "they need " + need + " under no #if"
	}
	return ""
}

// whyUnlistedForROCm passes over a .hip file: only a ROCm build can compile that, even if the one in the tree does not.
func (s *survey) whyUnlistedForROCm(file string) string {
	if listed, isListed := s.compilations.Sources[file]; isListed && listed.Compiled == eval.No && project.LanguageOf(file) != project.HIPSource {
		return listed.By + " leaves them out of a ROCm build"
	}
	return ""
}

func (c *candidate) isSurelyCompiled(file string) bool {
	return c.compilations.Sources[file].Compiled == eval.Yes && c.converter() != rules.Hipshift || project.LanguageOf(file) == project.HIPSource
}

// dropSources moves to cuda_only the sources that a trial shows to be for another platform, and reports whether there were any.
func (c *candidate) dropSources(reads *coverage.Reads, errors []confirm.Finding) bool {
	if c.converter() == rules.Hipshift {
		return false // there is no ROCm build to hold them against, and their errors are the work of a port
	}
	up := func(file *units.File, visit func(*units.File)) {
		for _, includer := range file.Includers {
			if slices.ContainsFunc(includer.Includes, func(edge units.Edge) bool {
				return edge.To == file && reads.Status(includer, includer.Steps[edge.Step].In) == coverage.Judged
			}) {
				visit(includer)
			}
		}
	}
	reaching := func(test func(confirm.Finding) bool) []bool {
		var files []*units.File
		for _, finding := range errors {
			// A header that a ROCm source reads is broken, and no evidence against the others that read it.
			if test(finding) && (len(finding.Chain) <= 1 || !c.isReadForROCm(finding.File, up)) {
				files = append(files, finding.File)
			}
		}
		return c.graph.Spread(files, up)
	}
	t := trialEvidence{
		fails:        reaching(func(confirm.Finding) bool { return true }),
		needsLibrary: reaching(c.needsNVIDIALibrary),
		readsHIP:     c.graph.Spread(c.graph.Where(func(file *units.File) bool { return judgedLines(reads, file).HIP > 0 }), up),
	}
	before := len(c.cudaOnly)
	for _, source := range slices.Concat(c.sources, c.orphans) {
		if file := c.graph.File(source); file != nil && c.cudaOnly[source] == "" && !c.isSurelyCompiled(source) {
			if why := c.whyForOthers(file, judgedLines(reads, file), t); why != "" {
				c.cudaOnly[source] = why
			}
		}
	}
	return len(c.cudaOnly) > before
}

// trialEvidence says, by file ID, what each file surely reads.
type trialEvidence struct{ fails, needsLibrary, readsHIP []bool }

func (c *candidate) whyForOthers(file *units.File, own units.Tally, t trialEvidence) string {
	const manyLines = 3 // one or two are a slip
	words := rules.Words().Platforms
	switch isRaw, fails := !c.readsCUDA(), t.fails[file.ID]; {
	case (fails || own.GPU() > 0) && own.HIP == 0 && (own.Foreign > own.GPU() || c.pathHas(file.Path, words.ForeignWords)):
		return "they are for another GPU platform"
	case own.GPU() == 0 && c.isNamedForOthers(path.Dir(file.Path)+"/"): // so the next edit there is no false alarm
		return "they are in a folder for another GPU platform"
	case isRaw && file.Language == project.CUDASource && !t.readsHIP[file.ID] && !c.compilesCUDAAsHIP():
		return "they are CUDA, and nothing converts them"
	case !fails && c.warned[file.Path] && c.code[file.Path] != nil && c.code[file.Path].isEntry && !c.isWrittenForROCm(file) && c.isUnlisted(file.Path):
		return "they are programs that no list of the build has, so their warnings call for nothing"
	case !fails:
		return ""
	case c.compilations.Probes[file.Path] && c.compilations.Sources[file.Path].Compiled == eval.No:
		return "they are probes, which the build allows to fail"
	case c.isWrittenForROCm(file):
		return ""
	case file.Language == project.Header:
		return "no file includes them, and they do not build on ROCm"
	case c.isUnlisted(file.Path):
		return "no list of the build has them, and they do not build on ROCm"
	case t.needsLibrary[file.ID], c.pathHas(file.Path, words.NVIDIALibraries):
		return "they need a library that only NVIDIA has"
	case isRaw && own.HIP == 0 && (own.CUDA >= manyLines || c.pathHas(file.Path, words.NVIDIAWords) || file.Language == project.CUDASource && !c.compilesCUDAAsHIP()):
		return "they are CUDA, and nothing converts them"
	case own.HIP == 0 && c.isSwitchedToCUDA(file.Path):
		return "they are listed under a switch for CUDA, and nothing converts them"
	}
	return ""
}

func (c *candidate) isReadForROCm(header *units.File, up func(*units.File, func(*units.File))) bool {
	known, ok := c.readForROCm[header.Path]
	if !ok {
		for id, reads := range c.graph.Spread([]*units.File{header}, up) {
			file := c.graph.Files[id]
			known = known || reads && len(file.Includers) == 0 && c.cudaOnly[file.Path] == "" && (c.isSurelyCompiled(file.Path) || c.isWrittenForROCm(file))
		}
		c.readForROCm[header.Path] = known
	}
	return known
}

// isSwitchedToCUDA reports whether a source is listed only under a switch for CUDA, in a project whose ROCm build cannot read CUDA.
func (c *candidate) isSwitchedToCUDA(file string) bool {
	return !c.readsCUDA() && c.compilations.IsUnderCUDASwitch(file)
}

func (c *candidate) isWrittenForROCm(file *units.File) bool {
	return c.pathHas(file.Path, rocmWords) && !c.pathHas(file.Path, rules.Words().Platforms.NVIDIAWords)
}

func (s *survey) pathHas(file string, words []string) bool {
	relative := s.tree.Rel(file)
	return slices.ContainsFunc(eval.NameOf(strings.TrimSuffix(relative, path.Ext(relative))), func(word string) bool { return slices.Contains(words, word) })
}

// compilesCUDAAsHIP reports whether the build gives .cu files to HIP's compiler as they are.
func (c *candidate) compilesCUDAAsHIP() bool {
	return slices.ContainsFunc(c.sources, func(file string) bool {
		return project.LanguageOf(file) == project.CUDASource && (c.compilations.Sources[file].Compiled == eval.Yes || c.compilations.SetToHIP[file])
	})
}

// isUnlisted reports whether the build files leave a source out. Their silence counts only where they were
// understood: they must list most of the sources in its folder or, if they list none there, in the project.
func (c *candidate) isUnlisted(file string) bool {
	if _, listed := c.compilations.Sources[file]; listed {
		return false
	}
	if c.listings == nil {
		c.listings = map[string]listing{}
		for _, source := range c.sources {
			for _, dir := range []string{path.Dir(source), ""} {
				c.listings[dir] = c.listings[dir].with(c.compilations, source)
			}
		}
	}
	near, all := c.listings[path.Dir(file)], c.listings[""]
	if near.listed == 0 {
		near = all
	} else if c.compilations.CMakeOmits(file, near.example) {
		return true
	}
	return 2*near.listed >= near.sources || !c.compilations.MayList(file) && 2*all.named >= all.sources
}

// listing counts some sources, those that the build files list, and those that they may name in any way.
type listing struct {
	sources, listed, named int
	example                string // one that is listed
}

func (l listing) with(compilations *eval.Compilations, source string) listing {
	if _, listed := compilations.Sources[source]; listed {
		l.listed, l.example = l.listed+1, source
	}
	if compilations.MayList(source) {
		l.named++
	}
	l.sources++
	return l
}

// isNamedForOthers reports whether a path speaks of another GPU platform. With a converter or aliases, CUDA is none.
func (c *candidate) isNamedForOthers(file string) bool {
	words := rules.Words().Platforms
	return !c.pathHas(file, rocmWords) && (c.pathHas(file, words.ForeignWords) || !c.readsCUDA() && c.pathHas(file, words.NVIDIAWords))
}

var rocmWords = []string{"hip", "rocm", "amd"}

// needsNVIDIALibrary reports whether a finding is an include of a library that has no counterpart on ROCm.
func (c *candidate) needsNVIDIALibrary(finding confirm.Finding) bool {
	steps := finding.File.Steps
	n := sort.Search(len(steps), func(n int) bool { return int(steps[n].Line) >= finding.Line })
	if n == len(steps) || int(steps[n].Line) != finding.Line || steps[n].Op != preproc.Include {
		return false
	}
	header, known := c.rules.Header(project.ParseInclude(steps[n].Operand).Name)
	return known && header.HIP == "" && !header.Drop && !slices.Contains(rules.Words().Platforms.CoreLibraries, header.Library)
}

func judgedLines(reads *coverage.Reads, file *units.File) (judged units.Tally) {
	for n := range file.Branches {
		if reads.Status(file, preproc.Branch(n)) == coverage.Judged {
			judged = judged.Plus(file.LinesIn(preproc.Branch(n)).Tally)
		}
	}
	return judged
}
