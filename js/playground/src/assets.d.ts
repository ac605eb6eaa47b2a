// What the build supplies.

declare const WORKER_SOURCE: string;

declare module "*.txt" {
  const text: string;
  export default text;
}

declare module "*.dlx" {
  const text: string;
  export default text;
}
