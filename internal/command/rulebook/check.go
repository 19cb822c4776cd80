package rulebook

var destruction = []Rule{
	{"replace", Error, "The plan destroys a resource and creates it again. The finding names the arguments that force this, and their [cause](#causes)."},
	{"delete", Error, "The plan destroys a resource. If it only has a new address, the finding prints the `moved` blocks."},
	{"private-key-loss", Error, "The plan destroys a `tls_private_key`, or the `terraform_data` that keeps it, and the state holds no other copy."},
	{"rotation", Error, "The plan shows an update of a node pool, but azurerm deletes the pool and creates it again. " +
		"If the new value is unknown until the apply, the finding says that it may."},
	{"rotation-will-fail", Error, "A pool would rotate, but it has no `temporary_name_for_rotation`, so the apply fails."},
	{"rotation-name-taken", Either, "A pool's `temporary_name_for_rotation` is the name of another pool, which the rotation would delete, " +
		"or several pools share one. It is an error when this apply does the damage, and a warning when a later rotation could."},
	{"locked", Either, "A management lock in the state or the snapshot forbids the deletion of a cluster or a pool, a pool's swap or rotation, or, if it is read-only, any change. " +
		"It is a warning if the plan only adds the lock, and might do so first. No approval covers a lock in the state."},
	{"already-exists", Error, "A replacement has `create_before_destroy`, which Terraform also spreads to all that such a resource depends on, " +
		"and the new object would have the old one's id in Azure. The finding prints the targeted apply that avoids this. No approval covers it."},
	{"destroy-provisioner", Warning, "A resource that is destroyed has a provisioner that could have `when = destroy`. " +
		"A plan does not show `when`, so only a provisioner that refers to something outside its own resource is ruled out."},
}

var harm = []Rule{
	{"reimage", Error, "Azure reimages the nodes of every pool: for overlay, Cilium, a network policy, the HTTP proxy, trusted certificates, " +
		"API server network integration, a service principal's credentials, or the `Unmanaged` node OS channel. A change to gMSA reimages the Windows pools."},
	{"nodes-removed", Error, "Running nodes are removed: `node_count` is cut by half or more, `max_count` falls under the running count, " +
		"or the autoscaler is switched off onto a lower count."},
	{"pods-evicted", Error, "A pool that has nodes gains a `NoExecute` taint, which evicts every pod that does not tolerate it."},
	{"data-dropped", Error, "A retention gets shorter, on a Log Analytics workspace or table, Application Insights, or a PostgreSQL or MySQL server's backups; " +
		"or a workspace starts to purge its data after 30 days."},
	{"child-deleted", Error, "An update deletes an inline block that holds something: a network's subnet, a registry's replica, a Cosmos DB region, or a Flux kustomization that prunes."},
	{"os-changed", Warning, "A pool's `os_sku` moves between Ubuntu and Azure Linux, so its nodes are reimaged with another distribution."},
	{"access-cut", Warning, "Somebody may lose access: authorized ranges narrow, local accounts go off, Entra sign-in or the cluster's identity changes, " +
		"outbound traffic takes another way, a workspace closes, or an inline security rule, route or vault access policy is removed or tightened."},
	{"access-opened", Warning, "A deployed cluster is opened up: an admin role or admin group is granted, local accounts return, or the authorized ranges come to admit everyone."},
	{"upgrade", Note, "The Kubernetes version rises. The note lists the pools whose nodes Azure reimages."},
	{"switched-off", Warning, "A storage driver, an add-on, workload identity or a protection is switched off, or a workspace's daily quota is lowered. " +
		"If somebody switched it on outside Terraform, the finding says so."},
	{"tier-lowered", Warning, "A cluster or a registry moves to a lower tier, or a cluster leaves long-term support."},
	{"provider-host-unknown", Warning, "A deployed cluster's address and credentials are unknown during the plan, because its data source is deferred " +
		"or it is replaced. A kubernetes, helm or kubectl provider that is fed from them cannot reach the cluster."},
	{"issuer-turned-on", Warning, "The OIDC issuer is turned on, perhaps only by azurerm 5's default. That restarts the API server, and cannot be undone."},
	{"key-change-ignored", Error, "The key of an Alibaba key pair changes. The provider records the new key, but never sends it."},
	{"needless-update", Warning, "A scale set's SSH key is only spelled differently, and azurerm updates the scale set for that."},
}

var refusals = []Rule{
	{"subnet-full", Either, "A subnet has too few addresses for its pools at the autoscaler's maximum, for the surge of an upgrade, " +
		"or for the second pool of a rotation. Other clusters in the same subnet count too."},
	{"pod-range-full", Either, "The pod range has too few addresses. On kubenet and overlay, each node takes a /24 of it."},
	{"range-overlap", Either, "The service range overlaps a subnet of the cluster's network, the pod range overlaps the service range or a subnet, " +
		"or one of them overlaps a range that AKS reserves. Azure's default ranges count."},
	{"outbound-ports", Either, "`outbound_ports_allocated` for every node, with the surge nodes, is more than the 64,000 ports of each outbound address."},
	{"ephemeral-disk", Error, "An ephemeral OS disk is larger than the local disk of its VM size, or the size has none."},
	{"subnet-in-use", Either, "A subnet that holds nodes is deleted or gets another range. A range that only grows is a warning."},
	{"missing-role", Either, "The cluster's identity lacks Private DNS Zone Contributor on its zone, or Managed Identity Operator on its kubelet identity. " +
		"It is an error if the identity is new, and a warning if the role could have been granted elsewhere."},
	{"settings-conflict", Either, "Settings exclude each other or are out of range, such as authorized ranges on a private cluster, long-term support " +
		"without the Premium tier, a reserved node label, a VM size that the OS cannot use, or dual-stack with Calico. It is a warning where Microsoft only calls them unsupported."},
	{"network-step", Either, "Azure does not make this change of the network or the outbound type, or only one step at a time, as from a network policy to overlay to Cilium."},
	{"subnet-setup", Either, "A subnet lacks or loses the route table, NAT gateway or delegation that its cluster needs. It is a warning if that could come from elsewhere, " +
		"or if nothing waits for the association."},
	{"wrong-principal", Either, "A role goes to a client id or a resource id, or `AcrPull` or Network Contributor goes to the wrong one of a cluster's two identities."},
	{"node-group-locked", Either, "A lock on the node resource group keeps AKS from replacing or removing nodes. Adding such a lock is a warning."},
}

var versions = []Rule{
	{"version-downgrade", Error, "A cluster or a pool would go back to an older Kubernetes version, often because an automatic upgrade overtook the configuration."},
	{"version-skip", Either, "A control plane without long-term support would skip a minor version. The jump from an unsupported version to the oldest " +
		"supported one is a warning: Azure allows it, but only through `az aks upgrade`."},
	{"pool-ahead", Error, "A pool would have a newer version than its control plane."},
	{"pool-behind", Error, "A pool would be more than three minor versions behind its control plane. An apply upgrades the control plane first, " +
		"so raising the pool in the same apply does not help."},
	{"version-unsupported", Warning, "A new or upgraded cluster or pool asks for a version that is out of support on its plan, on the day given by `--on`."},
	{"mesh-revision", Warning, "The Istio add-on's revision does not run the cluster's new Kubernetes version, or is changed without a canary upgrade."},
	{"upgrade-channel", Warning, "The control plane is upgraded under an automatic channel. Microsoft says that Azure refuses this, and users report that it does not."},
	{"retired", Warning, "The plan starts to use a VM series, node OS or feature that Azure has retired or closed to new subscriptions, on the day given by `--on`."},
}

var azapi = []Rule{
	{"change-refused", Either, "An azapi body changes a property that Azure does not change in place, such as a DNS prefix or a pool's subnet, or lists a new pool in a deployed cluster. " +
		"It is a warning if either value is not known, or if Azure's answer is not."},
	{"api-version", Either, "The `type` of an azapi resource names a version of the AKS API that does not exist or has ended. It is a warning if the version ends within 90 days, " +
		"or if the plan leaves the resource alone. `audit` reports it too."},
	{"action", Either, "An `azapi_resource_action` deletes, stops, restarts or reimages something in this apply, also because it is destroyed. " +
		"It is a warning when the plan adds one that will do so on its destruction."},
	{"patch-undone", Warning, "An `azapi_update_resource` sets something that an azurerm cluster or pool manages too, so that azurerm sets it back."},
}

var wholePlan = []Rule{
	{"condition-failed", Error, "A precondition, postcondition or variable validation stopped the plan. The finding gives its message."},
	{"condition-undecided", Warning, "Conditions wait for a value that is unknown until the apply, and may then stop it partway. There is one finding for each such value, and none where nothing is deployed yet."},
	{"check-failed", Warning, "A `check` block does not hold."},
	{"incomplete-plan", Warning, "The plan is targeted, or has deferred changes, so it speaks for only a part of the stack."},
	{"not-judged", Policy, "A change could not be judged. It is a finding only where a [policy](approvals.md#policies) gives it a severity."},
	{"stale-approval", Warning, "An [approval](approvals.md) covers nothing in any of the plans."},
}
