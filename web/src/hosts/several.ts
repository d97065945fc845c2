// All that the shell needs once there are hosts, as one download.
export { default as HostBanner } from "./HostBanner.svelte";
export { default as HostField } from "./HostField.svelte";
export { default as HostGroups } from "./HostGroups.svelte";
export { hosts } from "./hosts.svelte";
