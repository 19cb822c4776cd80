package stack

import (
	"cmp"
	"strings"

	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/aks/aksargs"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/pick"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/base/secret"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/internal/tf/tfsource"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/armsim"
	"github.com/holdfast-tf/terraform-azurerm-holdfast/pkg/tfstate"
)

// azurerm 3 and earlier left the node OS channel alone unless the code set it, and their states do
// not show it otherwise. azurerm 4 sends DefaultChannel for null.
const (
	ChannelInput   = "node_os_channel_upgrade"
	DefaultChannel = "NodeImage"
	// ImageUpgrades is the cluster's upgrade channel with which Azure accepts only DefaultChannel.
	ImageUpgrades = "node-image"

	// ChannelIsUnknown is the to-do for a cluster that nothing was read of.
	ChannelIsUnknown = "azurerm 4 puts the nodes on the NodeImage channel, which reimages them as images come out, and no state or snapshot shows their channel. " +
		"Run migrate on the old code with --state and --azure, or set " + ChannelInput + " to the nodeOsUpgradeChannel that az aks show reports."
	// No value keeps such a cluster as it is: Azure reimages the nodes even for a change from none to Unmanaged.
	channelIsUnnamed = "Azure lists no node OS channel for this cluster, and azurerm 4 always sends one. Choose " + ChannelInput +
		`: "NodeImage" reimages the nodes as images come out, "SecurityPatch" only where a patch needs it, and "Unmanaged" once, in the first apply.`
)

// Channel is a deployed cluster's node OS channel. It has either a Name or a Todo.
type Channel struct{ Name, Todo string }

// Input is the value of ChannelInput that keeps the channel.
func (c Channel) Input() string {
	if c.Name == "" || c.Name == DefaultChannel {
		return "null"
	}
	return tfsource.Quote(c.Name)
}

// RanOnOldAzurerm reports whether azurerm 3 or earlier wrote a cluster's state.
func RanOnOldAzurerm(cluster tfstate.Resource) bool {
	_, has := cluster.Attributes["automatic_channel_upgrade"]
	return has
}

// ChannelOf takes a cluster of the environment's state.
func (env *Environment) ChannelOf(cluster tfstate.Resource) Channel {
	row := aksargs.Cluster.Row("node_os_upgrade_channel")
	body := env.inAzure(cluster.Text("id"))
	held := cmp.Or(body.String(row.ARM), cluster.Text(row.Name), cluster.Text(ChannelInput))
	switch name := pick.First(row.Values, func(value string) bool { return strings.EqualFold(value, held) }); {
	case name != "":
		return Channel{Name: name}
	case held == "" && body != nil:
		return Channel{Todo: channelIsUnnamed}
	case cluster.Text("automatic_channel_upgrade") == ImageUpgrades:
		return Channel{Name: DefaultChannel}
	}
	return Channel{Todo: ChannelIsUnknown}
}

// inAzure returns a cluster's body from the last snapshot that has it, or nil.
func (env *Environment) inAzure(id string) armsim.Object {
	if env.bodies == nil {
		env.bodies = map[string]armsim.Object{}
		for _, snapshot := range env.Snapshots {
			clusters := pick.All(snapshot.Resources, func(body armsim.Object) bool { return body.Has("properties.agentPoolProfiles") })
			// A snapshot hides what the state marks as sensitive, even in an id.
			for _, body := range secret.Reveal(clusters, env.State.Secrets) {
				env.bodies[strings.ToLower(body.ID())] = body
			}
		}
	}
	return env.bodies[strings.ToLower(id)]
}
