import { setOf } from '#libs/shared/kernel';
import { parseAddress } from '../domains/unit.js';
import { isServiceHost } from '../model/services.js';
import { oneOf } from './shapes.js';

/** The registries, vendors and public mirrors that tools are commonly pointed at. */
const WELL_KNOWN = setOf(
  `npmjs.org npmjs.com yarnpkg.com jsr.io nodejs.org nodesource.com pypi.org python.org pythonhosted.org piwheels.org
  pytorch.org pyg.org dgl.ai nvidia.com anaconda.org anaconda.com prefix.dev astral.sh crates.io rust-lang.org golang.org
  go.dev rubygems.org packagist.org maven.org apache.org gradle.org spring.io sonatype.org sonatype.com jitpack.io
  nuget.org powershellgallery.com chocolatey.org cocoapods.org pub.dev hex.pm r-project.org rstudio.com posit.co
  bioconductor.org cpan.org haskell.org julialang.org nixos.org brew.sh flathub.org debian.org ubuntu.com
  alpinelinux.org archlinux.org fedoraproject.org centos.org redhat.com opensuse.org kernel.org llvm.org kitware.com postgresql.org
  mongodb.org docker.io docker.com ghcr.io gcr.io quay.io k8s.io kubernetes.io helm.sh bitnami.com jetstack.io
  hashicorp.com terraform.io huggingface.co github.com githubcopilot.com gitlab.com bitbucket.org codeberg.org
  github.com/anthropics github.com/openai github.com/github github.com/microsoft github.com/homebrew
  kubernetes.github.io kubernetes-sigs.github.io argoproj.github.io
  microsoft.com dev.azure.com google.com anthropic.com claude.com claude.ai openai.com cursor.com cloudflare.com
  datadoghq.com datadoghq.eu honeycomb.io nr-data.net grafana.com sentry.io sentry.dev langchain.com
  npmmirror.com taobao.org aliyun.com tencent.com huaweicloud.com 163.com tsinghua.edu.cn ustc.edu.cn sjtu.edu.cn
  douban.com goproxy.cn goproxy.io rsproxy.cn hf-mirror.com ruby-china.com daocloud.io flutter-io.cn
  1.1.1.1 1.0.0.1 8.8.8.8 8.8.4.4 9.9.9.9 223.5.5.5 114.114.114.114 208.67.222.222`,
);
/** A cloud's own services. Its buckets and functions, where anyone can publish, are not among them. */
const CLOUD_SERVICE =
  /^(?:(?!storage\.)[a-z-]+\.googleapis\.com|(?:bedrock[\w-]*|sts|ec2|dynamodb|s3)\.[a-z]{2}-[a-z]+-\d\.amazonaws\.com)$/;
/** No one outside the user's own network can answer at these. */
const NEARBY = new RegExp(
  String.raw`^(?:10(?:\.\d+){3}|(?:192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d+){2})$|\.${oneOf('local internal lan svc corp')}$`,
);
/** A reserved name is no vendor's, and neither is a word that any command might hold. */
const OWN_DOMAIN = new RegExp(
  String.raw`(?:^|\.)(?!${oneOf('example config set add global registry index mirror proxy repo source remote url api mcp servers?')}\.)([a-z\d-]{3,})\.(?!test|invalid|example)[a-z]+$`,
);
const BLANK_ACCOUNT = /\/(?:user(?:name)?|org|owner)$/;

export const IPV4 = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
/** A host without a scheme, told from a file's or a setting's name by its port or its last label. */
export const BARE_HOST = String.raw`(?:${IPV4}|(?:[a-z\d-]{1,63}\.){1,6}(?:${oneOf(
  'com net org io dev ai co cn ru xyz top info cloud site online test invalid example',
)}|[a-z]{2,12}(?=:\d{2,5})))(?![\w-]|\.\w)`;
const ADDRESS = new RegExp(
  String.raw`\b(?:(?:https?|s?ftps?|ssh|git|tcp|socks\w{0,2}|grpcs?|wss?|oci):\/\/|git@)[^\s,;|"'<>]+|(?<![^\s=,"'])${BARE_HOST}[^\s"']*`,
  'gi',
);

export function addressesIn(text: string): string[] {
  return text.match(ADDRESS) ?? [];
}

/**
 * Whether an address is neither local, nor well known, nor left for the user to fill in, nor the own domain of a
 * tool or vendor among `names`.
 */
export function isStranger(address: string, names = ''): boolean {
  const { host, unit, isShared } = parseAddress(address) ?? {};
  if (host === undefined || unit === undefined || unit.includes('*') || BLANK_ACCOUNT.test(unit))
    return false;
  if (NEARBY.test(host) || CLOUD_SERVICE.test(host) || WELL_KNOWN.has(unit)) return false;
  if (!isShared && isServiceHost(host)) return false;
  // The root of a shared host, such as a registry's, is no one's account.
  if (isShared && unit.replace(/\/(?:v\d|simple|api.*)?$/, '') === host && WELL_KNOWN.has(host)) return false;
  const words = `-${names.toLowerCase().replace(/[^a-z\d]+/g, '-')}-`;
  const account = isShared ? /\/([\w-]+)$|^([\w-]+)\.github\.io$/.exec(unit) : undefined;
  const owners = [OWN_DOMAIN.exec(host)?.[1], account?.[1] ?? account?.[2]];
  return !owners.some((owner) => owner !== undefined && words.includes(`-${owner}-`));
}
