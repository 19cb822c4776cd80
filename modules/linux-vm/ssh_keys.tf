module "public_key" {
  source = "../ssh-public-key"
  count  = local.supplied_key_count

  public_key = var.public_keys[count.index]
  input_name = "public_keys[${count.index}]"
}

resource "tls_private_key" "ssh" {
  count = local.generates_key ? 1 : 0

  algorithm = "RSA"
  rsa_bits  = 4096
}

# The VM and the outputs read the pair from here, so replacing tls_private_key.ssh cannot discard
# the only key that logs in.
resource "terraform_data" "generated_ssh_key" {
  count = local.generates_key ? 1 : 0

  # Not `input`, which Terraform copies to an attribute that it prints.
  triggers_replace = {
    public_key  = trimspace(tls_private_key.ssh[0].public_key_openssh)
    private_key = sensitive(tls_private_key.ssh[0].private_key_openssh)
  }

  lifecycle {
    ignore_changes = [triggers_replace]
  }
}

locals {
  supplied_key_count = nonsensitive(sensitive(length(var.public_keys)))
  generates_key      = coalesce(var.generate_ssh_key, local.supplied_key_count == 0)

  # What has parsed as a public key is no secret, even if it came from a secret store.
  supplied_keys = [for key in module.public_key : {
    canonical = nonsensitive(sensitive(key.canonical))
    pattern   = nonsensitive(sensitive(key.pattern))
    type      = nonsensitive(sensitive(key.type))
    bits      = nonsensitive(sensitive(key.bits))
  }]
  keys_azure_refuses = [
    for index, key in local.supplied_keys : "public_keys[${index}] is ${key.type} of ${key.bits} bits"
    if key.type == "ssh-rsa" ? key.bits < 2048 : key.type != "ssh-ed25519"
  ]

  generated_keys = [for pair in terraform_data.generated_ssh_key : nonsensitive(sensitive(pair.triggers_replace.public_key))]

  # This comment is how a later plan knows that the state holds the private half of a deployed key.
  generated_comment = "generated-by-holdfast"

  key_lines    = concat(local.supplied_keys[*].canonical, [for key in local.generated_keys : "${key} ${local.generated_comment}"])
  key_patterns = concat(local.supplied_keys[*].pattern, [for key in local.generated_keys : replace(trim(split(" ", key)[1], "="), "+", "\\+")])

  # Removing the first from a stored key leaves its digits. Removing the second from those leaves
  # no key's start, unless the VM has a key that the inputs lack.
  not_a_digit = "/\\\\[nrt]|[^A-Za-z0-9+/]/"
  wanted_keys = "/${join("|", concat(local.key_patterns, ["^$"]))}/"
  key_start   = "AAAA[B-P][GHWXmn23][NV][zrj]"
}

moved {
  from = terraform_data.ssh_key_pin
  to   = terraform_data.generated_ssh_key
}
