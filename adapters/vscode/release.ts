import validVersion from 'semver/functions/valid.js';
import { jsonFile, printable, slug } from '../../src/adapter/data.js';
import { textFile } from '../../src/adapter/index.js';
import { inFolder, type Platform, type ReleasedBundle, type ReleaseForm } from '../../src/adapter/layouts.js';

const CONTENT_TYPES = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
`;

/** A zip for `chat.pluginLocations`, and an extension with no code that contributes the same bundle. */
export const release: ReleaseForm = {
  archives(released) {
    const { bundle, manifest } = released;
    const extension = extensionManifest(released);
    const files = inFolder('extension/plugin', bundle.files)
      .set('extension/package.json', jsonFile(extension))
      .set('extension.vsixmanifest', textFile(packageManifest(extension, released.platform)))
      .set('[Content_Types].xml', textFile(CONTENT_TYPES));
    const note =
      extension.version === manifest.version
        ? undefined
        : `VS Code needs a version such as 1.2.0, so the VSIX of ${manifest.name} has ${extension.version}.`;
    return [
      { format: 'zip', files: bundle.files },
      { format: 'zip', ending: 'vsix', files, note, installHint: (path) => `code --install-extension ${path}` },
    ];
  },
};

function extensionManifest({ manifest }: ReleasedBundle) {
  const name = slug(manifest.name, 'plugin');
  return {
    name,
    publisher: slug(manifest.author?.name ?? '', name),
    version: validVersion(manifest.version) ?? '0.0.0',
    displayName: manifest.name,
    description: manifest.description,
    license: manifest.license,
    engines: { vscode: '^1.100.0' },
    // Its servers must start where the user's project is.
    extensionKind: ['workspace'],
    contributes: { chatPlugins: [{ path: './plugin' }] },
  };
}

function packageManifest(extension: ReturnType<typeof extensionManifest>, platform: Platform | undefined): string {
  const { name, publisher, version, displayName, description = '' } = extension;
  const target = platform?.architecture ? ` TargetPlatform="${platform.system}-${platform.architecture}"` : '';
  const text = printable(description.replace(/\s+/g, ' ')).replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"${target}/>
    <DisplayName>${displayName}</DisplayName>
    <Description>${text}</Description>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;
}
