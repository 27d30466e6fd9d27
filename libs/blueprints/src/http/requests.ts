import { Refusal } from '#libs/kernel';
import { SCOPE_NAME } from '#libs/orgs';
import { Content, Name, Nested } from '#libs/platform';
import { decodeUpload, type BundleFile } from '#libs/skill-format';
import { FileBody } from '#libs/skills';

export class BundleBody {
  @Nested("bundle.json and the files below skills/, with paths from the bundle's folder.", FileBody, {
    list: true,
  })
  files!: FileBody[];
}

export class TargetBody {
  @Name("The profile's id.", SCOPE_NAME)
  profileId!: string;
}

export class ConfirmationBody extends TargetBody {
  @Content("The preview's `confirmationDigest`.")
  confirmationDigest!: string;
}

/** Names a file that cannot be decoded by its place, as no answer about a bundle holds a path. */
export function decodeBundle({ files }: BundleBody): BundleFile[] {
  return files.flatMap((file, index) => {
    try {
      return decodeUpload([file]);
    } catch {
      throw new Refusal(
        'invalid_request',
        `files[${index}].content is not valid in its encoding. Send Unicode text, or base64.`,
      );
    }
  });
}
