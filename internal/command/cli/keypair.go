package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/keypair"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
)

func newKeypairCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keypair check|ensure|render",
		Short: "Keep an Alibaba Cloud key pair equal to an SSH public key",
		Long: `Keep an Alibaba Cloud ECS key pair equal to an SSH public key, in whatever spelling.
No command deletes or renames a pair.

Credentials come from ALIBABA_CLOUD_ACCESS_KEY_ID, ALIBABA_CLOUD_ACCESS_KEY_SECRET and,
for temporary ones, ALIBABA_CLOUD_SECURITY_TOKEN.`,
		Example: `  holdfast keypair ensure fleet ~/.ssh/id_rsa.pub --region cn-hangzhou`,
		// Without these, cobra answers a mistyped subcommand with help and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("choose check, ensure or render; see %s --help", cmd.CommandPath())
		},
	}
	cmd.AddCommand(
		newKeypairQuery("check", "Compare the pair with the key; exit 2 if it is absent or differs", (*keypair.Client).Check),
		newKeypairQuery("ensure", "Import the key if the pair is absent; exit 2 if it differs", (*keypair.Client).Ensure),
		newKeypairRender(),
	)
	return cmd
}

type keypairQuery func(*keypair.Client, context.Context, string, sshkey.Key) (keypair.Result, error)

func newKeypairQuery(verb, summary string, query keypairQuery) *cobra.Command {
	cmd := &cobra.Command{
		Use:     verb + " NAME FILE",
		Short:   summary,
		Example: "  holdfast keypair " + verb + " fleet ~/.ssh/id_rsa.pub --region cn-hangzhou",
		Args:    exactArgs(2),
	}
	config := keypair.Config{Getenv: os.Getenv}
	cmd.Flags().StringVar(&config.Region, "region", "", "region id (default $ALIBABA_CLOUD_REGION_ID)")
	cmd.Flags().StringVar(&config.Endpoint, "endpoint", "", "host or URL of the ECS API (default ecs.REGION.aliyuncs.com)")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		key, err := readKeypairArguments(cmd, args)
		if err != nil {
			return err
		}
		client, err := keypair.NewClient(config)
		if err != nil {
			return err
		}
		result, err := query(client, cmd.Context(), args[0], key)
		if err != nil {
			return err
		}
		return printOutcome(cmd.OutOrStdout(), *format, result, writing(func() string { return describeKeypair(result) }), !result.InForce())
	}
	return cmd
}

func newKeypairRender() *cobra.Command {
	return &cobra.Command{
		Use:     "render NAME FILE",
		Short:   "Print the pair as a Terraform resource; needs no credentials",
		Example: "  holdfast keypair render fleet ~/.ssh/id_rsa.pub > key_pair.tf",
		Args:    exactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			key, err := readKeypairArguments(cmd, args)
			if err != nil {
				return err
			}
			resource, err := keypair.Render(args[0], key)
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), resource)
			return err
		},
	}
}

func readKeypairArguments(cmd *cobra.Command, args []string) (sshkey.Key, error) {
	if err := keypair.ValidateName(args[0]); err != nil {
		return sshkey.Key{}, err
	}
	key, err := readKey(cmd, args[1])
	if err == nil && !key.DocumentedBy(sshkey.Alibaba) {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: Alibaba Cloud does not document %s keys, and may refuse this one\n", key.Type)
	}
	return key, err
}

func describeKeypair(result keypair.Result) string {
	verdict := map[keypair.Status][2]string{
		keypair.Same:      {"holds this key"},
		keypair.Imported:  {"was imported"},
		keypair.Absent:    {"does not exist", "Import it with holdfast keypair ensure."},
		keypair.Different: {"holds a different key", "ECS cannot change a pair's key. Use another name, or delete the pair yourself once no instance uses it."},
		keypair.Several:   {"matches several pairs", "Use another name, or delete the pairs that you do not need."},
	}[result.Status]

	var text strings.Builder
	fmt.Fprintf(&text, "Key pair %q in %s %s.\n  supplied  %s\n", result.Name, result.Region, verdict[0], result.Fingerprint)
	if !result.InForce() {
		for _, fingerprint := range result.Deployed {
			fmt.Fprintf(&text, "  deployed  %s\n", fingerprint)
		}
		fmt.Fprintln(&text, verdict[1])
	}
	return text.String()
}
