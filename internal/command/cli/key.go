package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/sshkey"
)

func newKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key FILE",
		Short: "Read an SSH public key in any spelling",
		Long: `Read an SSH public key in any spelling, and print its canonical line, its fingerprints
and the clouds that document its type. FILE may be - for standard input.

A text that is not exactly one public key exits with 1 and names the cause.`,
		Example: `  holdfast key ~/.ssh/id_rsa.pub
  pbpaste | holdfast key - --format json | jq -r .canonical`,
		Args: exactArgs(1),
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		key, err := readKey(cmd, args[0])
		var refusal *sshkey.Error
		switch {
		case *format == "json" && errors.As(err, &refusal):
			result := map[string]string{"cause": string(refusal.Cause), "message": refusal.Error()}
			return errors.Join(err, writeJSON(cmd.OutOrStdout(), result))
		case err != nil:
			return err
		case *format == "json":
			return writeJSON(cmd.OutOrStdout(), key)
		}
		return writeKey(cmd.OutOrStdout(), key)
	}
	return cmd
}

// readKey parses a file, or standard input for "-", and prints the parser's warnings. It reads raw
// bytes, because the parser knows more encodings than readText.
func readKey(cmd *cobra.Command, path string) (sshkey.Key, error) {
	name, source := nameOf(path), standardInput(cmd)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil && looksLikeKeyText(path) {
			return sshkey.Key{}, errKeyAsArgument
		}
		if err != nil {
			return sshkey.Key{}, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, sshkey.MaxSize+1))
	if err != nil {
		return sshkey.Key{}, err
	}
	key, err := sshkey.Parse(data)
	if err != nil {
		return sshkey.Key{}, fmt.Errorf("%s: %w", name, err)
	}
	for _, warning := range key.Warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s: %s\n", name, warning)
	}
	return key, nil
}

// errKeyAsArgument stands in for errors that would quote an argument which may be a private key.
var errKeyAsArgument = errors.New("an argument is a key's text, where a file is expected; name the file, or pipe the text and use -")

func looksLikeKeyText(argument string) bool {
	_, err := sshkey.Parse([]byte(argument))
	var refusal *sshkey.Error
	return !errors.As(err, &refusal) || refusal.Cause == sshkey.PrivateKey || refusal.Cause == sshkey.PuTTYPrivateKey ||
		strings.Contains(argument, "\n")
}

func writeKey(out io.Writer, key sshkey.Key) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range [][2]string{
		{"canonical", key.Canonical},
		{"comment", cmp.Or(key.Comment, "(none)")},
		{"type", key.Type},
		{"bits", fmt.Sprint(key.Bits)},
		{"md5", key.MD5},
		{"sha256", key.SHA256},
		{"alibaba", key.AlibabaFingerprint},
		{"aws", cmp.Or(key.AWSFingerprint, "(none)")},
		{"clouds", cmp.Or(strings.Join(key.Clouds, ", "), "(none)")},
	} {
		fmt.Fprintf(table, "%s\t%s\n", row[0], row[1])
	}
	return table.Flush()
}
