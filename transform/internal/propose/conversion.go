package propose

import (
	"fmt"
	"path"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// conversion is one way in which a project gets HIP from its sources.
type conversion struct {
	converter rules.Converter
	dir       string // the folder that it covers
	why       string
	indirect  bool // a helper module runs it, and that module may be unused
	certain   bool // the build calls it, as opposed to naming it in some script

	// The rest is what a build tells hipify_torch.
	throughHipifyTorch bool
	version2           bool
	headerDirs         []string // as written: absolute, or relative to dir
	maps               []string
}

// conversions returns those that the build files run.
func (s *survey) conversions() (all []conversion) {
	for _, found := range s.compilations.Conversions {
		c := conversion{converter: found.Converter, dir: found.Dir, throughHipifyTorch: found.Vendored, certain: found.Form == eval.SetupCall || found.Form == eval.CMakeCall}
		switch found.Form {
		case eval.Program:
			c.why = fmt.Sprintf("%s runs %s", found.Place, found.Name)
		case eval.SetupCall:
			c.why = fmt.Sprintf("%s calls %s(), which runs PyTorch's hipify", found.Place, found.Name)
		case eval.HelperModule:
			c.why, c.indirect = fmt.Sprintf("%s uses %s", found.Place, found.Name), true
			if found.Converter == rules.Torch && !strings.Contains(found.Name, "hipify") {
				c.why += ", which runs PyTorch's hipify"
			}
		case eval.CMakeCall:
			c.why = fmt.Sprintf("%s calls %s()", found.Place, found.Name)
			s.addHipifyArguments(&c, found.Hipify, found.Place)
		}
		all = append(all, c)
	}
	return all
}

func (s *survey) addHipifyArguments(c *conversion, call *eval.HipifyCall, place eval.Place) {
	c.throughHipifyTorch, c.version2, c.headerDirs, c.maps = true, call.Version2, call.IncludeDirs, call.Maps
	if call.HasIgnores {
		s.doubt("Whether the ROCm build compiles the IGNORES of %s; if not, add them to cuda_only.", place)
	}
	for _, file := range call.ConfigFiles {
		var config struct {
			ProjectDir string   `json:"project_directory"`
			HeaderDirs []string `json:"header_include_dirs"`
			CustomMap  string   `json:"custom_map_json"`
		}
		text, err := s.tree.Read(file)
		if err == nil {
			err = hipifymap.DecodeJSON(s.tree.Rel(file), []byte(text), &config)
		}
		if err != nil {
			s.doubt("What hipify() is told: %v.", err)
			continue
		}
		c.dir, c.headerDirs = project.Canonical(path.Dir(file), config.ProjectDir), config.HeaderDirs
		if config.CustomMap != "" {
			c.maps = append(c.maps, project.Canonical(path.Dir(file), config.CustomMap))
		}
	}
}
