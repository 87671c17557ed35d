package analysis

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Linkage is the functions that one unit of a project declares and another may define. It is safe for concurrent use.
type Linkage struct {
	program *Program
	isRoot  []bool // by file ID
	// unlisted has the sources that a build file lists for NVIDIA alone, with that file.
	unlisted map[string]string
	symbols  map[string]*Symbol
	doubtful int // how many are
}

// Symbol is all the functions that have one name.
type Symbol struct {
	Name                    string
	Prototypes, Definitions []Site
	// MayBeMissing is set if each definition is in a source, or under a condition, that may be for NVIDIA alone.
	MayBeMissing bool
	// MayDiffer is set if ROCm may have a definition of its own.
	MayDiffer bool
}

// Site is a function in its file.
type Site struct {
	File *units.File
	*units.Function
}

// Link indexes the functions of the graph. The rules about linking find nothing until it is called.
func (p *Program) Link(unlisted map[string]string) {
	l := &Linkage{program: p, isRoot: make([]bool, len(p.Graph.Files)), unlisted: unlisted, symbols: map[string]*Symbol{}}
	for _, root := range p.Roots {
		l.isRoot[root.File.ID] = true
	}
	l.eachSite(func(site Site) {
		if site.Defines || !site.Links {
			return
		}
		if l.symbols[site.Name] == nil {
			l.symbols[site.Name] = &Symbol{Name: site.Name}
		}
		l.symbols[site.Name].Prototypes = append(l.symbols[site.Name].Prototypes, site)
	})
	l.eachSite(func(site Site) {
		if symbol := l.symbols[site.Name]; symbol != nil && site.Defines {
			symbol.Definitions = append(symbol.Definitions, site)
		}
	})
	for _, symbol := range l.symbols {
		const mostSites = 64 // they are compared in pairs
		if len(symbol.Definitions) == 0 || len(symbol.Definitions)+len(symbol.Prototypes) > mostSites {
			continue
		}
		symbol.MayBeMissing = !slices.ContainsFunc(symbol.Definitions, func(site Site) bool { return !l.MayBeNVIDIAs(site) })
		symbol.MayDiffer = len(symbol.Definitions) > 1 && slices.ContainsFunc(symbol.Definitions, l.MayBeROCms)
		if symbol.MayBeMissing || symbol.MayDiffer {
			l.doubtful++
		}
	}
	p.linkage = l
}

func (l *Linkage) eachSite(visit func(Site)) {
	for _, file := range l.program.Graph.Files {
		for n := range file.Functions {
			if !file.IsTwin {
				visit(Site{file, &file.Functions[n]})
			}
		}
	}
}

// Linkage returns nil unless the program was linked, and some function may be missing or differ on ROCm.
func (p *Program) Linkage() *Linkage {
	if p.linkage == nil || p.linkage.doubtful == 0 {
		return nil
	}
	return p.linkage
}

// Linkage is that of the file's program.
func (f *File) Linkage() *Linkage { return f.program.Linkage() }

// Symbol returns nil for a name that no file declares for the linker.
func (l *Linkage) Symbol(name string) *Symbol { return l.symbols[name] }

// IsCompiled reports whether the ROCm build compiles a file as a source.
func (l *Linkage) IsCompiled(file *units.File) bool { return l.isRoot[file.ID] && l.ListOf(file) == "" }

// ListOf returns the build file that lists a source for NVIDIA and not for ROCm, or "".
func (l *Linkage) ListOf(file *units.File) string { return l.unlisted[file.Path] }

// IsNVIDIASource reports whether only an NVIDIA build compiles a source. Where the sources are guessed, one that was left out shows nothing.
func (l *Linkage) IsNVIDIASource(file *units.File) bool {
	p := l.program
	return file.Language.IsSource() && !l.IsCompiled(file) &&
		(l.ListOf(file) != "" || p.Matches(p.Config.CUDAOnly, file.Path) || file.Language == project.CUDASource && len(p.Config.Sources) > 0)
}

// MayBeNVIDIAs reports whether a function is in a source for NVIDIA, or under a test of the platform.
func (l *Linkage) MayBeNVIDIAs(site Site) bool {
	return site.Links && (l.IsNVIDIASource(site.File) || l.IsCompiled(site.File) && site.File.IsUnderROCmTest(site.Branch))
}

// MayBeROCms reports whether a function is in a source that is written for ROCm, or under a test of the platform.
func (l *Linkage) MayBeROCms(site Site) bool {
	return site.Links && l.IsCompiled(site.File) && (site.File.Language == project.HIPSource || site.File.IsUnderROCmTest(site.Branch))
}

// Signatures reads those of some functions again, each file once. It leaves out the ones that cannot be told.
func (l *Linkage) Signatures(sites []Site) map[Site]syntax.Signature {
	byFile, signatures := map[*units.File][]Site{}, map[Site]syntax.Signature{}
	for _, site := range sites {
		byFile[site.File] = append(byFile[site.File], site)
	}
	for file, sites := range byFile {
		f, refusal := file.Reread(l.program.Tree)
		if refusal != nil {
			continue
		}
		for _, site := range sites {
			if signature, ok := f.SignatureOf(site.Head); ok {
				signatures[site] = signature
			}
		}
		f.Release()
	}
	return signatures
}

// InExcludedSources returns those of some names that occur in a source that the configuration excludes, which may define them.
func (l *Linkage) InExcludedSources(names []string) map[string]bool {
	p, found := l.program, map[string]bool{}
	for _, path := range p.Tree.Listing().Files {
		if len(names) == 0 || !project.LanguageOf(path).IsSource() || !p.IsExcluded(path) {
			continue
		}
		text, _ := p.Tree.Read(path) // one that cannot be read defines nothing
		for _, name := range names {
			found[name] = found[name] || strings.Contains(text, name)
		}
	}
	return found
}
