package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/loadgen/text"
)

// The files of a result folder.
const (
	StudyFile   = "study.json"
	ResultsFile = "results.txt"
	FindingFile = "finding.json"
	ReportFile  = "report.html"
)

// maxPoints limits the combinations of a sweep.
const maxPoints = 1000

// Load reads the study saved in a result folder.
func Load(dir string) (*Study, error) {
	path := filepath.Join(dir, StudyFile)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s; expected a folder written by compare, capacity or advise", dir, StudyFile)
	}
	if err != nil {
		return nil, err
	}
	data, err := text.ReadFile(path, int(info.Size())) // whatever a study wrote, it had in memory too
	if err != nil {
		return nil, err
	}
	study, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return study, nil
}

func decode(data []byte) (*Study, error) {
	data, err := text.Decode(data, len(data))
	if err != nil {
		return nil, err
	}
	// The version comes first, because another version's fields may have other types.
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("expected a study in JSON: %w", err)
	}
	if header.Version != Version {
		return nil, fmt.Errorf("version is %d; this rmbench reads format version %d", header.Version, Version)
	}
	var stored storedStudy
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	study := stored.open()
	study.upgrade()
	if err := study.validate(); err != nil {
		return nil, err
	}
	return study, nil
}

// Derive fills in what follows from the samples.
func (s *Study) Derive() {
	for _, run := range s.Runs() {
		run.Derive()
		if run.CostModel != nil && run.Strategy != sample.NoScheduler {
			s.CostModel = run.CostModel // a forecast's has what it charged for wake-ups too
		}
	}
}

func (s *Study) validate() error {
	if len(s.Strategies) == 0 {
		return errors.New("strategies is empty; expected at least one name")
	}
	if names := slices.Sorted(slices.Values(s.Strategies)); names[0] == "" || len(slices.Compact(names)) < len(s.Strategies) {
		return fmt.Errorf("strategies is %q; expected a different name for each", s.Strategies)
	}
	if unit := s.Parameters.Metric; unit.Better() == sample.Neither {
		return fmt.Errorf("metric is %q; expected a unit that has a better direction", unit)
	}
	if err := s.Axes.Validate(); err != nil {
		return err
	}
	for _, profile := range s.Profiles {
		if !filepath.IsLocal(filepath.FromSlash(profile.Dir)) {
			return fmt.Errorf("profiles: dir is %q; expected a path inside the folder", profile.Dir)
		}
	}
	return nil
}

// ErrNotSaved marks a failure to write into the result folder, which is no fault of a strategy.
var ErrNotSaved = errors.New("cannot save results")

// Save writes the study, its benchmark lines and the text of its finding into a folder that the caller has claimed.
// Each file is replaced in one step, and none until all are written, so a crash or a full disk leaves the last saved state.
func (s *Study) Save(dir string, finding []byte) error {
	var study, lines bytes.Buffer
	err := errors.Join(json.NewEncoder(&study).Encode(s.stored()), s.WriteBench(&lines))
	if err == nil {
		err = outdir.Write(dir, map[string][]byte{StudyFile: study.Bytes(), ResultsFile: lines.Bytes(), FindingFile: finding})
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotSaved, err)
	}
	return nil
}
