package infer

import (
	"fmt"
	"path"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/hipify"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// noteHipify records a call of hipify_torch's hipify().
func (r *cmakeWalk) noteHipify(arguments []item, at position) {
	values := map[string][]string{}
	keyword := ""
	for _, argument := range arguments {
		switch text := argument.text; text {
		case "CUDA_SOURCE_DIR", "HIP_SOURCE_DIR", "HEADER_INCLUDE_DIR", "IGNORES", "CUSTOM_MAP_FILE", "CONFIG_FILE", "V2":
			keyword, values[text] = text, []string{}
		default:
			values[keyword] = append(values[keyword], text)
		}
	}
	if values["CUDA_SOURCE_DIR"] == nil && values["CONFIG_FILE"] == nil {
		return // a function of the project's own
	}
	call := conversion{converter: rules.Torch, dir: at.dir, why: fmt.Sprintf("%s calls hipify()", at.place), throughHipifyTorch: true, version2: values["V2"] != nil}
	for _, dir := range values["CUDA_SOURCE_DIR"] {
		if project.IsDir(at.abs(dir)) {
			call.dir = at.abs(dir)
		}
	}
	call.headerDirs = values["HEADER_INCLUDE_DIR"]
	if len(values["IGNORES"]) > 0 {
		r.proposal.doubt("Whether the ROCm build compiles the IGNORES of %s; if not, add them to cuda_only.", at.place)
	}
	for _, file := range values["CUSTOM_MAP_FILE"] {
		call.maps = append(call.maps, at.abs(file))
	}
	for _, file := range values["CONFIG_FILE"] {
		r.readHipifyConfig(at.abs(file), &call)
	}
	r.conversions = append(r.conversions, call)
}

func (s *survey) readHipifyConfig(file string, call *conversion) {
	config, err := hipify.ReadTorchConfig(file)
	if err != nil {
		s.proposal.doubt("What hipify() is told: %v.", err)
		return
	}
	call.dir, call.headerDirs = project.Canonical(call.dir, config.ProjectDir), config.HeaderDirs
	if config.CustomMap != "" {
		call.maps = append(call.maps, project.Canonical(path.Dir(file), config.CustomMap))
	}
}
