package report_test

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/loadgen/input"
)

// parseBack returns a printed command's name and options, and those of its flags that are no options.
func parseBack(t *testing.T, args []string) (name string, options input.Options, own string) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, flag := range strings.Fields("strategies metric count procs vary max-lag target-nodes") {
		set.String(flag, "", "")
	}
	set.Bool("confirm", false, "")
	var load, others []string
	for i := 1; i < len(args); i++ {
		flag := []string{args[i]}
		for ; i+1 < len(args) && !strings.HasPrefix(args[i+1], "--"); i++ {
			flag = append(flag, args[i+1])
		}
		if set.Lookup(strings.TrimPrefix(flag[0], "--")) != nil {
			others = append(others, flag...)
		} else {
			load = append(load, flag...)
		}
	}
	require.NoError(t, set.Parse(others))
	options, err := input.Parse(load)
	require.NoError(t, err)
	return args[0], options, strings.Join(others, " ")
}

// goldenCommands are those that end a golden file.
func goldenCommands(t *testing.T, name string) (commands [][]string) {
	golden, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	require.NoError(t, err)
	for _, line := range matches(`(?m)^(?:Next|Then) +rmbench (.*)`, strings.ReplaceAll(string(golden), "\\\n", "")) {
		commands = append(commands, strings.Fields(line))
	}
	return commands
}

func TestEveryNextCommandChangesOnlyWhatItMeansTo(t *testing.T) {
	// Each is a command, the options that it changes, and its own flags.
	const advise, adviseAgain = "advise|--strategy global|", "advise|--strategy global --forecast-cores 8|--max-lag 1s --confirm"
	const addCosts, bestChange = " --cost-model yarn|", "capacity|--strategy lockfree --forecast-cores 8|--max-lag 1s"
	const wholePath = "capacity|--strategy lockfree --forecast-cores 8 --cost-flat plan-step --workers 8|--max-lag 1s"
	meant := map[string][]string{
		"winner":             {advise},
		"tie":                {advise},
		"inconclusive":       {"compare||--strategies global,lockfree --metric p99-worst-sec --count 16", advise},
		"overloaded":         {"capacity||--strategies global,preempt-goroutine,rwlock,lockfree", advise},
		"sweep":              {"advise|--strategy global --nodes 12000" + addCosts},
		"forecast":           {"run|--strategy global --forecast-cores 64 --profile profiles|"},
		"capacity":           {"advise|--strategy global" + addCosts + "--max-lag 10ms"},
		"run":                {"compare||"},
		"advice":             {bestChange, adviseAgain},
		"advice-path":        {wholePath},
		"advice-unreachable": {wholePath},
		"advice-confirmed":   {"advise|--strategy global --forecast-cores 8|--max-lag 1s --target-nodes 2000"},
		"advice-unranked":    {"advise|--strategy global --forecast-cores 8|--max-lag 1s --target-nodes 2000"},
		"advice-invalid":     {"run|--strategy global --forecast-cores 8|"},
	}
	everything := parsed("--scenario", "my load.yaml", "--queues", "q.xml", "--yarn-site", "y.xml", "--trace", "t.json", "--topology", "n.json",
		"--nodes", "70", "--reservations", "9", "--duration", "1.5s", "--speed", "2.5", "--workers", "3", "--preempt-on", "scheduler", "--cost-model", "none",
		"--cost", "kill={cpu: 60us, under: node}", "--cost", "grant=1ms", "--cost-under", "grant=none", "--cost-scale", "all=2", "--cost-flat", "propose", "--seed", "0")
	require.Len(t, everything.Given(), len(input.Flags())-3, "all but --unmetered, --forecast-cores and --profile")

	studies := outcomes()
	maps.Copy(studies, adviceOutcomes())
	require.Len(t, meant, len(studies))
	for name, study := range studies {
		check := func(given input.Options, commands [][]string) {
			require.Len(t, commands, len(meant[name]), name)
			for i, args := range commands {
				want := strings.Split(meant[name][i], "|")
				command, options, own := parseBack(t, args)
				assert.Equal(t, []string{want[0], want[2]}, []string{command, own}, name)
				assert.Equal(t, given.With(parsed(strings.Fields(want[1])...)), options, name)
			}
		}
		check(input.Options{Scenario: "preemption-storm"}, goldenCommands(t, name))
		study.Load = &everything
		check(everything, show(terminal.New(io.Discard, false), study, false))
	}
}
