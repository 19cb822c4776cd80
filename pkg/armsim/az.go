package armsim

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// azAPIVersion is a preview, as with the aks-preview extension that some of the flags need.
const azAPIVersion = "2025-10-02-preview"

// azUpdates maps the flags of `az aks update` to the edit that each makes.
var azUpdates = map[string]func(store *Store, cluster Object, value string){
	"network-policy":      setsPath(network + "networkPolicy"),
	"network-plugin":      setsPath(network + "networkPlugin"),
	"network-plugin-mode": setsPath(network + "networkPluginMode"),
	"network-dataplane":   setsPath(network + "networkDataplane"),
	"pod-cidr":            setsPath(podRange),
	"ssh-key-value":       setsPath(clusterKeys + ".0.keyData"),
	"api-server-authorized-ip-ranges": func(_ *Store, cluster Object, ranges string) {
		cluster.Set(authorizedRanges, strings.FieldsFunc(ranges, func(r rune) bool { return r == ',' }))
	},
	"load-balancer-sku": func(_ *Store, cluster Object, sku string) {
		cluster.Set(network+"loadBalancerSku", strings.ToLower(sku))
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
	flags := flag.NewFlagSet("az aks update", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	group, name := flags.String("resource-group", "", ""), flags.String("name", "", "")
	flags.StringVar(group, "g", "", "")
	flags.StringVar(name, "n", "", "")
	subscription := flags.String("subscription", s.SubscriptionID(), "")
	managed := flags.Bool("enable-managed-identity", false, "")
	flags.Bool("yes", false, "")
	values := map[string]string{}
	for option := range azUpdates {
		flags.Func(option, "", func(value string) error {
			values[option] = value
			return nil
		})
	}
	switch err := flags.Parse(args); {
	case err != nil:
		return fmt.Errorf("az aks update: %w", err)
	case flags.NArg() > 0:
		return fmt.Errorf(`az aks update: %q is not a flag; pass the words after "update", one to an argument`, flags.Arg(0))
	case *group == "" || *name == "":
		return errors.New("az aks update: --resource-group and --name are required")
	case values["assign-identity"] != "" && !*managed:
		return errors.New("az aks update: --assign-identity needs --enable-managed-identity")
	}

	cluster := ID{}.Child(subscriptionType, *subscription).Child(groupType, *group).Child(clusterType, *name)
	return s.withResource(cluster.String(), func(id ID) error {
		change := &Change{Store: s.store, ID: id, New: s.store.view(id), APIVersion: azAPIVersion}
		if *managed && values["assign-kubelet-identity"] == "" && !change.New.is("identity.type", "SystemAssigned") {
			change.New.Set("identity", Object{"type": "SystemAssigned"})
		}
		for option, value := range values {
			azUpdates[option](s.store, change.New, value)
		}
		change.fill()
		if kubelet, lacking := change.lacksKubeletRole(); lacking {
			_, principal := s.store.identityIDs(controlPlaneIdentity(change.New).String())
			s.store.create(kubelet.Child(roleAssignmentType, uuid.NewString()),
				Object{"properties": Object{"principalId": principal, "roleDefinitionId": identityOperatorRole}})
		}
		if err := change.check(); err != nil {
			return err
		}
		change.save()
		return nil
	})
}

// isOneOf reports whether path holds one of the texts, in any letter case.
func (o Object) isOneOf(path string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return o.is(path, text) })
}
