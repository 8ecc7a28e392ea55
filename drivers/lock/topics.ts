export const upTopic = (deviceNo: string) => `sw/v1/${deviceNo}/up`;
export const downTopic = (deviceNo: string) => `sw/v1/${deviceNo}/down`;
