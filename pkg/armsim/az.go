package armsim

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/google/uuid"
)

// azAPIVersion is a preview, as with the aks-preview extension that some of the flags need.
const azAPIVersion = "2025-10-02-preview"

// azUpdates maps the flags of `az aks update` to the edit that each makes.
var azUpdates = map[string]func(store *Store, cluster Object, value string){
	"network-policy":      setsPath(network + "networkPolicy"),
	"network-plugin":      setsPath(networkPlugin),
	"network-plugin-mode": setsPath(pluginMode),
	"network-dataplane":   setsPath(networkDataplane),
	"pod-cidr":            setsPath(podRange),
	"ssh-key-value":       setsPath(clusterKeys + ".0.keyData"),
	"api-server-authorized-ip-ranges": func(_ *Store, cluster Object, ranges string) {
		cluster.Set(authorizedRanges, strings.FieldsFunc(ranges, func(r rune) bool { return r == ',' }))
	},
	"load-balancer-sku": func(_ *Store, cluster Object, sku string) {
		cluster.Set(balancerSKU, strings.ToLower(sku))
	},
	"assign-identity": func(_ *Store, cluster Object, id string) {
		cluster.Set("identity", Object{"type": "UserAssigned", "userAssignedIdentities": Object{id: Object{}}})
	},
	"assign-kubelet-identity": func(store *Store, cluster Object, id string) {
		clientID, objectID := store.identityIDs(id)
		cluster.Set(kubeletIdentity, Object{"resourceId": id, "clientId": clientID, "objectId": objectID})
	},
}

func setsPath(path string) func(*Store, Object, string) {
	return func(_ *Store, cluster Object, value string) { cluster.Set(path, value) }
}

// AzAKSUpdate does what an operator's `az aks update` does, given the words after "update". Unlike
// Update, it is held to Azure's rules, and a refusal is an *Error.
//
// The cluster is named by --resource-group and --name, and --subscription if it is not the
// server's. The changes are --network-policy, --network-plugin, --network-plugin-mode,
// --network-dataplane, --pod-cidr, --load-balancer-sku, --api-server-authorized-ip-ranges,
// --ssh-key-value (the key's text), and --enable-managed-identity with --assign-identity and
// --assign-kubelet-identity. Like az, it grants the role that a new kubelet identity is known to lack.
func (s *Server) AzAKSUpdate(args ...string) error {
	command := s.newAzCommand("update")
	managed := command.Bool("enable-managed-identity", false, "")
	values := map[string]string{}
	for option := range azUpdates {
		command.Func(option, "", func(value string) error {
			values[option] = value
			return nil
		})
	}
	return command.run(args, func(change *Change) error {
		if values["assign-identity"] != "" && !*managed {
			return errors.New("az aks update: --assign-identity needs --enable-managed-identity")
		}
		if *managed && values["assign-kubelet-identity"] == "" && !change.New.is("identity.type", "SystemAssigned") {
			change.New.Set("identity", Object{"type": "SystemAssigned"})
		}
		for option, value := range values {
			azUpdates[option](s.store, change.New, value)
		}
		return nil
	})
}

// AzAKSUpgrade does what `az aks upgrade` does, as AzAKSUpdate does for its command. It moves the
// control plane to --kubernetes-version, and every pool too unless --control-plane-only is given.
func (s *Server) AzAKSUpgrade(args ...string) error {
	command := s.newAzCommand("upgrade")
	target, alone := command.String("kubernetes-version", "", ""), command.Bool("control-plane-only", false, "")
	return command.run(args, func(change *Change) error {
		if *target == "" {
			return errors.New("az aks upgrade: --kubernetes-version is required")
		}
		change.New.Set(clusterVersion, *target)
		for _, pool := range change.New.Objects("properties.agentPoolProfiles") {
			if !*alone {
				pool.Set("orchestratorVersion", *target)
			}
		}
		return nil
	})
}

// azCommand has the flags that name a cluster.
type azCommand struct {
	*flag.FlagSet
	server                    *Server
	subscription, group, name string
}

func (s *Server) newAzCommand(verb string) *azCommand {
	c := &azCommand{FlagSet: flag.NewFlagSet("az aks "+verb, flag.ContinueOnError), server: s}
	c.SetOutput(io.Discard)
	c.StringVar(&c.subscription, "subscription", s.SubscriptionID(), "")
	for _, spelling := range [][2]string{{"resource-group", "name"}, {"g", "n"}} {
		c.StringVar(&c.group, spelling[0], "", "")
		c.StringVar(&c.name, spelling[1], "", "")
	}
	c.Bool("yes", false, "")
	return c
}

// run reads the cluster, edits it and writes it back, as az does.
func (c *azCommand) run(args []string, edit func(*Change) error) error {
	switch err := c.Parse(args); {
	case err != nil:
		return fmt.Errorf("%s: %w", c.Name(), err)
	case c.NArg() > 0:
		return fmt.Errorf("%s: %q is not a flag; pass the words after the command, one to an argument", c.Name(), c.Arg(0))
	case c.group == "" || c.name == "":
		return fmt.Errorf("%s: --resource-group and --name are required", c.Name())
	}
	store := c.server.store
	cluster := ID{}.Child(subscriptionType, c.subscription).Child(groupType, c.group).Child(clusterType, c.name)
	return c.server.withResource(cluster.String(), func(id ID) error {
		change := &Change{Store: store, ID: id, New: store.view(id), APIVersion: azAPIVersion}
		if err := edit(change); err != nil {
			return err
		}
		change.fill()
		if kubelet, lacking := change.lacksKubeletRole(); lacking {
			_, principal := store.identityIDs(controlPlaneIdentity(change.New).String())
			store.create(kubelet.Child(roleAssignmentType, uuid.NewString()),
				Object{"properties": Object{"principalId": principal, "roleDefinitionId": identityOperatorRole}})
		}
		if err := change.check(); err != nil {
			return err
		}
		change.save()
		return nil
	})
}
